#include "faults.h"

#include <stdlib.h>
#include <string.h>

#include "options.h"
#include "system.h"

enum { SPEED, ANGLE, ANGLE_SPEED, STEPS, BOOST, VALUES_PER_CUBE };
enum { TICKS_PER_GARBAGE = 15 };

static const char *const FIELDS[2 * VALUES_PER_CUBE] = {
    "speed", "angle", "angle_speed", "steps_since_last_prism", "prism_boost_timer",
    "other_speed", "other_angle", "other_angle_speed", "other_steps_since_last_prism",
    "other_prism_boost_timer",
};

typedef struct {
    int tick, field, delta;
    bool is_glitch, done;
} Fault;

typedef struct {
    int injected, next_field;
} Series;

static Fault *planned;
static int planned_count;

static int32_t *value_of(Scene *scene, int field) {
    Cube *cube = field < VALUES_PER_CUBE ? &scene->cube : &scene->other_cube;
    switch (field % VALUES_PER_CUBE) {
    case SPEED: return &cube->speed;
    case ANGLE: return &cube->angle;
    case ANGLE_SPEED: return &cube->angle_speed;
    case STEPS: return &cube->steps_since_last_prism;
    default: return &cube->prism_boost_timer;
    }
}

static bool allows(Eligible eligible, int field) {
    return field < VALUES_PER_CUBE ? eligible.cube : eligible.other_cube;
}

void plan_fault(int tick, const char *field, int delta, bool is_glitch) {
    for (int i = 0; i < COUNT_OF(FIELDS); i++) {
        if (strcmp(field, FIELDS[i]) != 0) continue;
        planned = realloc(planned, (planned_count + 1) * sizeof(Fault));
        planned[planned_count++] = (Fault){.tick = tick, .field = i, .delta = delta, .is_glitch = is_glitch};
        return;
    }
    fail("unknown field", field);
}

/* The counters are kept away from 0, 22, 99 and 100, which one of the accepted alternatives might explain. */
static int unmistakable_delta(int field, int32_t value) {
    switch (field % VALUES_PER_CUBE) {
    case SPEED: return -300;
    case ANGLE: return 1500;
    case ANGLE_SPEED: return 700;
    case STEPS: return (value > 10 ? 5 : 15) - value;
    default: return (value > 40 ? 20 : 60) - value;
    }
}

static bool next_planned(int tick, Eligible eligible, Fault *fault) {
    for (int i = 0; i < planned_count; i++) {
        if (planned[i].done || planned[i].tick > tick || !allows(eligible, planned[i].field)) continue;
        planned[i].done = true;
        *fault = planned[i];
        return true;
    }
    return false;
}

static bool next_in_series(Series *series, int every, int tick, Eligible eligible, Scene *state,
                           Fault *fault) {
    if (!every || tick / every == series->injected || !eligible.cube) return false;
    series->injected = tick / every;
    fault->field = allows(eligible, series->next_field) ? series->next_field : SPEED;
    fault->delta = unmistakable_delta(fault->field, *value_of(state, fault->field));
    series->next_field = (fault->field + 1) % COUNT_OF(FIELDS);
    return true;
}

Injected inject_fault(int tick, Eligible eligible, Scene *state, Scene *shown) {
    static Series faults, glitches;
    Fault fault = {0};
    if (!next_planned(tick, eligible, &fault) &&
        !next_in_series(&faults, options.fault_every, tick, eligible, state, &fault)) {
        if (!next_in_series(&glitches, options.glitch_every, tick, eligible, state, &fault))
            return (Injected){0};
        fault.is_glitch = true;
    }
    *value_of(shown, fault.field) += fault.delta;
    if (!fault.is_glitch) *value_of(state, fault.field) += fault.delta;
    return (Injected){FIELDS[fault.field], fault.is_glitch};
}

static void show_extreme_values(Scene *shown, uint32_t *chance) {
    static const int32_t EXTREMES[] = {INT32_MIN, INT32_MAX, -1, 0, 1 << 30};
    int32_t *const others[] = {
        &shown->cube.action, &shown->cube.direction, &shown->cube.size, &shown->cube.block.x,
        &shown->cube.position.y, &shown->world.timer, &shown->world.prisms, &shown->level.id,
    };
    for (int field = 0; field < COUNT_OF(FIELDS); field++)
        *value_of(shown, field) = EXTREMES[random_word(chance) % COUNT_OF(EXTREMES)];
    *others[random_word(chance) % COUNT_OF(others)] = EXTREMES[random_word(chance) % COUNT_OF(EXTREMES)];
}

Garbage inject_garbage(Scene *state, Scene *shown) {
    static uint32_t chance;
    if (!options.garbage) return NO_GARBAGE;
    if (!chance) chance = options.seed;
    if (random_word(&chance) % TICKS_PER_GARBAGE) return NO_GARBAGE;

    Garbage garbage = random_between(&chance, WILD_POINTER, COUNTER_RUNS_BACK);
    if (garbage == EXTREME_VALUES) show_extreme_values(shown, &chance);
    if (garbage == COUNTER_JUMPS) state->world.tick += 1 << random_between(&chance, 3, 28);
    if (garbage == COUNTER_RUNS_BACK) state->world.tick -= 1 << random_between(&chance, 1, 28);
    shown->world.tick = state->world.tick;
    return garbage;
}
