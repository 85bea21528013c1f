/* The published rules of one tick of movement. */
#pragma once
#include <stdbool.h>

#include "layout.h"

enum { START_SPEED = 4505, PUBLISHED_GRAVITY = 2457, SLOWEST_STEP_COUNT = 22 };

typedef enum { FLAT, CLIMB_FIRST_HALF, CLIMB_SECOND_HALF } StepKind;

void start_movement(Cube *cube);
void collect_prism(Cube *cube);
void run_down_boost(Cube *cube);

/* Accelerates and rotates the cube. True if that ended the step, or the half of a climb. */
bool roll_one_tick(Cube *cube, StepKind step, bool is_other_cube);
