#include "truth.h"

#include <stdio.h>

#include "options.h"
#include "system.h"

static const char HEADER[] =
    "tick,speed,angle,angle_speed,steps_since_last_prism,prism_boost_timer,"
    "other_speed,other_angle,other_angle_speed,other_steps_since_last_prism,other_prism_boost_timer,"
    "action,other_action,timer,level_id,prisms,deaths,x,y,z,size,total_steps,edging,"
    "rolling,other_rolling,fault,glitch,garbage,hidden,stalled,written_ns\n";

static const char *const GARBAGE_NAMES[] = {
    [NO_GARBAGE] = "",
    [WILD_POINTER] = "pointer",
    [EXTREME_VALUES] = "values",
    [COUNTER_JUMPS] = "jump",
    [COUNTER_RUNS_BACK] = "back",
};

static FILE *file;

void open_log(void) {
    if (!options.log) return;
    file = _wfopen(options.log, L"wb");
    if (!file) fail("cannot write the file", "--log");
    fputs(HEADER, file);
    fflush(file);
}

static void log_five_values(const Cube *cube) {
    fprintf(file, "%d,%d,%d,%d,%d,", cube->speed, cube->angle, cube->angle_speed,
            cube->steps_since_last_prism, cube->prism_boost_timer);
}

void log_tick(const Tick *tick, bool hidden) {
    if (!file) return;
    const World *world = &tick->scene.world;
    const Cube *cube = &tick->scene.cube, *other = &tick->scene.other_cube;
    fprintf(file, "%d,", world->tick);
    log_five_values(cube);
    log_five_values(other);
    fprintf(file, "%d,%d,%d,%d,%d,%d,", cube->action, other->action, world->timer, tick->scene.level.id,
            world->prisms, world->deaths);
    fprintf(file, "%d,%d,%d,%d,%d,%d,", cube->block.x, cube->block.y, cube->block.z, cube->size,
            cube->total_steps, world->edging);
    fprintf(file, "%d,%d,%s,%d,%s,%d,%d,%lld\n", tick->rolling, tick->other_rolling,
            tick->injected.field ? tick->injected.field : "", tick->injected.is_glitch,
            GARBAGE_NAMES[tick->garbage], hidden, tick->stalled, tick->written_ns);
    /* A hidden tick goes out with the next one: a write to the file would keep it in view. */
    if (!hidden) fflush(file);
}
