#include "burst.h"

#include <string.h>

#include "heap.h"
#include "options.h"
#include "system.h"

enum { TEAR_NS = 300000, WORD_SIZE = 4 };

typedef struct {
    volatile uint32_t *address;
    uint32_t value;
} Write;

typedef struct {
    Write writes[sizeof(Scene) / WORD_SIZE];
    int count;
    int middle; /* the first write after the cube's angle, which parts its five values */
} Burst;

static void add_changes(Burst *burst, uint8_t *live, const void *wanted, size_t from, size_t to) {
    for (size_t offset = from; offset < to; offset += WORD_SIZE) {
        Write write = {.address = (volatile uint32_t *)(live + offset)};
        memcpy(&write.value, (const uint8_t *)wanted + offset, WORD_SIZE);
        if (*write.address != write.value) burst->writes[burst->count++] = write;
    }
}

static void add_counter(Burst *burst, const Scene *scene, CounterOrder here) {
    if (options.counter != here) return;
    size_t offset = offsetof(World, tick);
    add_changes(burst, object_address(WORLD_OBJECT), &scene->world, offset, offset + WORD_SIZE);
}

static void plan_burst(Burst *burst, const Scene *scene) {
    size_t after_pointers = offsetof(World, other_cube) + WORD_SIZE;
    size_t after_angle = offsetof(Cube, angle) + WORD_SIZE;
    burst->count = 0;
    add_counter(burst, scene, COUNTER_FIRST);
    add_changes(burst, object_address(INTERFACE_OBJECT), &scene->ui, 0, sizeof(Interface));
    add_changes(burst, object_address(LEVEL_OBJECT), &scene->level, 0, sizeof(Level));
    add_changes(burst, static_address(KEYBOARD), scene->keyboard, 0, KEYBOARD_SIZE);
    add_changes(burst, object_address(WORLD_OBJECT), &scene->world, after_pointers, sizeof(World));
    add_changes(burst, object_address(CUBE_OBJECT), &scene->cube, 0, after_angle);
    burst->middle = burst->count;
    add_counter(burst, scene, COUNTER_MIDDLE);
    add_changes(burst, object_address(CUBE_OBJECT), &scene->cube, after_angle, sizeof(Cube));
    add_changes(burst, object_address(OTHER_OBJECT), &scene->other_cube, 0, sizeof(Cube));
    add_counter(burst, scene, COUNTER_LAST);
}

/* Most writes are corners, so chance alone would seldom pick the points that are hardest on a reader. */
static int choose_stall_point(const Burst *burst) {
    static uint32_t stalls, chance;
    int last = burst->count - 1;
    switch (stalls++ % 4) {
    case 0: return burst->middle < last ? burst->middle : last;
    case 1: return 1;
    case 2: return last;
    default: return random_between(&chance, 1, last);
    }
}

int64_t write_burst(const Scene *scene, bool stalls) {
    Burst burst;
    plan_burst(&burst, scene);
    int stall_point = stalls && burst.count > 1 ? choose_stall_point(&burst) : -1;
    int64_t due = steady_ns();
    for (int i = 0; i < burst.count; i++) {
        if (i == stall_point) {
            sleep_for(options.stall_ms * MILLISECOND);
            due = steady_ns();
        }
        if (options.tear && i > 0) spin_until(due += TEAR_NS / (burst.count - 1));
        *burst.writes[i].address = burst.writes[i].value;
    }
    return wall_ns();
}
