#include "truth.h"

#include <stdio.h>

#include "options.h"
#include "system.h"

static const char HEADER[] =
    "tick,speed,angle,angle_speed,steps_since_last_prism,prism_boost_timer,"
    "other_speed,other_angle,other_angle_speed,other_steps_since_last_prism,other_prism_boost_timer,"
    "action,other_action,timer,level_id,prisms,deaths,x,y,z,size,total_steps,edging,"
    "rolling,other_rolling,fault,glitch,garbage,hidden,stalled,written_ns,"
    "screen,checkpoint,edge_time,total_edge_time,prism,quirk,move,key,half,landed,turns,"
    "other_move,other_key,other_half,other_landed,other_turns";
static const char MAP_HEADER[] = ",fine_x,fine_y,fine_z,map";

static const char *const MOVE_NAMES[] = {
    [STAND] = "stand", [START] = "start", [ROLL] = "roll", [TURN] = "turn", [PRESS_AGAIN] = "press_again",
    [ROLL_ON] = "roll_on", [LET_GO] = "let_go", [FINISH] = "finish", [FALL_BACK] = "fall_back",
    [SLIP_BACK] = "slip_back", [ABANDON] = "abandon", [FALL] = "fall", [HANG] = "hang", [SINK] = "sink",
    [BALANCE] = "balance", [RESIZE] = "resize", [THROW] = "throw",
};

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
    file = create_file(options.log, "--log");
    fprintf(file, "%s%s\n", HEADER, options.has_map ? MAP_HEADER : "");
    fflush(file);
}

static void log_five_values(const Cube *cube) {
    fprintf(file, "%d,%d,%d,%d,%d,", cube->speed, cube->angle, cube->angle_speed,
            cube->steps_since_last_prism, cube->prism_boost_timer);
}

static void log_move(const Actor *actor) {
    const Body *body = &actor->body;
    fprintf(file, ",%s,%d,%d,%d,%d", MOVE_NAMES[body->move], actor->key, (int)body->step, body->landed, body->turns);
}

void log_tick(const Tick *tick, bool hidden) {
    if (!file) return;
    const World *world = &tick->scene.world;
    const Cube *cube = &tick->scene.cube, *other = &tick->scene.other_cube;
    const Body *player = &tick->player.body;
    fprintf(file, "%d,", world->tick);
    log_five_values(cube);
    log_five_values(other);
    fprintf(file, "%d,%d,%d,%d,%d,%d,", cube->action, other->action, world->timer, tick->scene.level.id,
            world->prisms, world->deaths);
    fprintf(file, "%d,%d,%d,%d,%d,%d,", cube->block.x, cube->block.y, cube->block.z, cube->size,
            cube->total_steps, world->edging);
    fprintf(file, "%d,%d,%s,%d,%s,%d,%d,%lld,", followed_published_rules(player),
            followed_published_rules(&tick->darkcube.body),
            tick->injected.field ? tick->injected.field : "", tick->injected.is_glitch,
            GARBAGE_NAMES[tick->garbage], hidden, tick->stalled, (long long)tick->written_ns);
    fprintf(file, "%d,%d,%d,%d,%d,%s", tick->scene.ui.screen, world->checkpoint, world->edge_time,
            world->total_edge_time, player->had_prism, player->quirk ? player->quirk : "");
    log_move(&tick->player);
    log_move(&tick->darkcube);
    if (options.has_map)
        fprintf(file, ",%d,%d,%d,%s", cube->position.x, cube->position.y, cube->position.z, tick->events.words);
    fputc('\n', file);
    /* A hidden tick goes out with the next one: a write to the file would keep it in view. */
    if (!hidden && !options.dump) fflush(file);
}
