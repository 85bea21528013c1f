/* A level as --map states it. Nothing here changes in play. Places are in blocks, as in a level file. */
#pragma once
#include <stdbool.h>

#include "layout.h"

enum { MOST_OF_A_KIND = 16 };

typedef struct {
    Point place; /* of a cube that stands on the platform */
    int travel_ticks, pause_ticks;
} Waypoint;

typedef struct {
    int starts_with_level;
    int loops_to; /* a waypoint, from 1; with 0 it stops at the last */
    Waypoint waypoints[MOST_OF_A_KIND];
    int waypoint_count;
} Platform;

typedef struct {
    Point place;
    int respawn_z, radius_x, radius_y;
} Checkpoint;

typedef struct {
    Point place;
    int platform; /* the one that it starts */
} Button;

typedef struct {
    Point place;
    int grows;
} Resizer;

typedef struct {
    Point place;
    int direction, delay, rate;
} Bumper;

typedef struct {
    int id;
    Point spawn, exit;
    Point prisms[MOST_OF_A_KIND];
    Platform platforms[MOST_OF_A_KIND];
    Checkpoint checkpoints[MOST_OF_A_KIND];
    Button buttons[MOST_OF_A_KIND];
    Resizer resizers[MOST_OF_A_KIND];
    Bumper bumpers[MOST_OF_A_KIND];
    int prism_count, platform_count, checkpoint_count, button_count, resizer_count, bumper_count;
} Map;

extern Map map;

void parse_map(char *text);

/* Whether a block or a bumper fills that place. */
bool has_block(Point place);
