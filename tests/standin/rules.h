/* The published rules of one tick of movement. */
#pragma once
#include <stdbool.h>

#include "layout.h"

enum { START_SPEED = 4505, PUBLISHED_GRAVITY = 2457, SLOWEST_STEP_COUNT = 22 };

typedef enum { FLAT, CLIMB_FIRST_HALF, CLIMB_SECOND_HALF } StepKind;

int32_t floor_divide(int32_t value, int32_t divisor);

void start_movement(Cube *cube);
void collect_prism(Cube *cube);
void run_down_boost(Cube *cube);

void accelerate(Cube *cube, StepKind step, bool is_other_cube);

/* Adds the speed only if it pushes, as it does with the step's key held.
   The angle may come out negative, or past the landing. */
void rotate(Cube *cube, StepKind step, bool pushes);

/* Ends a step, or a climb's first half. */
void end_step(Cube *cube, StepKind step);
