/* Deliberate wrongs: faults and glitches that a judge must find, and garbage that a reader must survive. */
#pragma once
#include <stdbool.h>

#include "layout.h"

typedef struct {
    const char *field; /* NULL if the tick is left alone */
    bool is_glitch;
} Injected;

/* Which cubes are on a tick where a fault cannot be mistaken for anything else. */
typedef struct {
    bool cube, other_cube;
} Eligible;

typedef enum { NO_GARBAGE, WILD_POINTER, EXTREME_VALUES, COUNTER_JUMPS, COUNTER_RUNS_BACK } Garbage;

void plan_fault(int tick, const char *field, int delta, bool is_glitch);

/* Both alter `shown`, and `state` too if play is to continue from the altered value. */
Injected inject_fault(int tick, Eligible eligible, Scene *state, Scene *shown);
Garbage inject_garbage(Scene *state, Scene *shown);
