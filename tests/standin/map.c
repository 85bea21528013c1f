#include "map.h"

#include <string.h>

#include "system.h"

enum { GRID_SIZE = 64, MOST_NUMBERS = 6 };

Map map;
static bool blocks[GRID_SIZE][GRID_SIZE][GRID_SIZE];

static bool in_range(int coordinate) { return coordinate >= 0 && coordinate < GRID_SIZE; }
static bool in_grid(Point place) { return in_range(place.x) && in_range(place.y) && in_range(place.z); }

bool has_block(Point place) { return in_grid(place) && blocks[place.z][place.y][place.x]; }

static void add_block(Point place, const char *entry) {
    if (!in_grid(place)) fail("a block is outside the map's grid", entry);
    blocks[place.z][place.y][place.x] = true;
}

static int next_index(int *count, const char *entry) {
    if (*count == MOST_OF_A_KIND) fail("the map has too many of these", entry);
    return (*count)++;
}

/* Most entries are a name, a place, and then numbers in the order of their struct. */
static void parse_entry(const char *entry) {
    char name[16] = "";
    int n[MOST_NUMBERS] = {0};
    sscanf(entry, "%15s %d %d %d %d %d %d", name, &n[0], &n[1], &n[2], &n[3], &n[4], &n[5]);
    Point place = {n[0], n[1], n[2]};

    if (!strcmp(name, "id")) {
        map.id = n[0];
    } else if (!strcmp(name, "block")) {
        add_block(place, entry);
    } else if (!strcmp(name, "spawn")) {
        map.spawn = place;
    } else if (!strcmp(name, "exit")) {
        map.exit = place;
    } else if (!strcmp(name, "prism")) {
        map.prisms[next_index(&map.prism_count, entry)] = place;
    } else if (!strcmp(name, "checkpoint")) {
        map.checkpoints[next_index(&map.checkpoint_count, entry)] = (Checkpoint){place, n[3], n[4], n[5]};
    } else if (!strcmp(name, "button") && n[3] >= 0 && n[3] < map.platform_count) {
        map.buttons[next_index(&map.button_count, entry)] = (Button){place, n[3]};
    } else if (!strcmp(name, "resizer")) {
        map.resizers[next_index(&map.resizer_count, entry)] = (Resizer){place, n[3]};
    } else if (!strcmp(name, "bumper") && n[5] > 0) {
        map.bumpers[next_index(&map.bumper_count, entry)] = (Bumper){place, n[3], n[4], n[5]};
        add_block(place, entry);
    } else if (!strcmp(name, "platform")) {
        map.platforms[next_index(&map.platform_count, entry)] = (Platform){.starts_with_level = n[0], .loops_to = n[1]};
    } else if (!strcmp(name, "waypoint") && map.platform_count) {
        Platform *platform = &map.platforms[map.platform_count - 1];
        platform->waypoints[next_index(&platform->waypoint_count, entry)] = (Waypoint){place, n[3], n[4]};
    } else {
        fail("bad entry in the map", entry);
    }
}

void parse_map(char *text) {
    for (char *entry = strtok(text, ";"); entry; entry = strtok(NULL, ";")) parse_entry(entry);
}
