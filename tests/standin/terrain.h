/* What the map does to the player's cube. Each tick on a map is carry_cube, then update_on_map. */
#pragma once
#include "motion.h"

/* For a cube that has just appeared. */
void reset_terrain(void);

/* Moves the platforms, which carry, push or crush the cube. */
void carry_cube(Body *body);

/* Takes the place of `update`. `key` is a direction, or 0. */
void update_on_map(Body *body, int key);

void start_resizing(int size);
void start_throw(int direction);

/* Whether the cube is between steps on a floor, with nothing else going on. */
bool is_settled(const Body *body);

/* Whether a step that way would end with all of the cube over a floor. */
bool has_whole_floor_ahead(const Body *body, int direction);

/* The block that holds the cube's centre. */
Point block_under_centre(const Body *body);
