#include "actor.h"

#include "options.h"
#include "pose.h"

enum { LET_GO_ANGLE = 12000, BALANCE_ANGLE = 30000, BALANCE_WOBBLE = 900, FALL_ACCELERATION = 2 };

static void set_size(Cube *cube, int size) {
    cube->size = size;
    cube->step_length = BLOCK / size;
    cube->render_size = FULL_RENDER_SIZE / size;
}

void sign_cube(Cube *cube, int size) {
    set_size(cube, size);
    cube->start_speed = options.bad_signature ? 4000 : START_SPEED;
    cube->gravity = options.bad_signature ? 2000 : PUBLISHED_GRAVITY;
}

void hold_key(Actor *actor, int direction) {
    Point heading = heading_of(direction);
    actor->held_direction = direction;
    actor->cube->input_axis = !direction ? 0 : heading.x ? 1 : 2;
    actor->cube->input_direction = direction ? heading.x + heading.y : -1;
}

void place_actor(Actor *actor, Point origin, int size) {
    *actor = (Actor){
        .cube = actor->cube,
        .script = actor->script,
        .is_other_cube = actor->is_other_cube,
        .origin = origin,
        .direction = SOUTH_EAST,
    };
    *actor->cube = (Cube){.steps_since_last_prism = SLOWEST_STEP_COUNT};
    sign_cube(actor->cube, size);
    hold_key(actor, 0);
    pose_cube(actor->cube, origin, actor->direction, FLAT);
}

void begin_command(Actor *actor, Command command) {
    if (command.verb == DO_TURN) {
        actor->direction = command.amount;
        return;
    }
    actor->command = command;
    actor->busy = true;
    actor->elapsed = 0;
    actor->deviated = false;
}

static void show_action(Cube *cube, int action, int direction) {
    if (action != cube->action) cube->last_action = cube->action;
    if (direction != cube->direction && cube->direction) cube->last_direction = cube->direction;
    cube->action = action;
    cube->direction = direction;
}

static void halt(Actor *actor, int action) {
    Cube *cube = actor->cube;
    cube->speed = cube->angle = cube->angle_speed = cube->climb_time = 0;
    show_action(cube, action, 0);
    hold_key(actor, 0);
    actor->moving = actor->rolled = false;
}

static void idle_boost(Actor *actor) {
    if (!options.boost_waits_at_rest) run_down_boost(actor->cube);
}

static void rest(Actor *actor, int action) {
    halt(actor, action);
    idle_boost(actor);
}

static void finish_step(Actor *actor) {
    Point heading = heading_of(actor->direction);
    int length = actor->cube->step_length;
    actor->origin.x += heading.x * length;
    actor->origin.y += heading.y * length;
    if (actor->step != FLAT) actor->origin.z += length;
    actor->step = FLAT;
}

/* A tick with the key held. True if the cube landed. */
static bool push(Actor *actor) {
    Cube *cube = actor->cube;
    bool shows_climb = actor->step == CLIMB_FIRST_HALF ||
                       (actor->step == CLIMB_SECOND_HALF && !options.second_half_shows_moving);
    show_action(cube, shows_climb ? CLIMBING : MOVING, actor->direction + shows_climb * CLIMBING_DIRECTIONS);
    cube->climb_time = shows_climb ? cube->climb_time + 1 : 0;
    hold_key(actor, actor->direction);
    actor->rolled = true;

    if (!actor->moving) {
        actor->moving = true;
        start_movement(cube);
        if (options.first_tick_shows_start) {
            idle_boost(actor);
            return false;
        }
    }
    run_down_boost(cube);
    if (!roll_one_tick(cube, actor->step, actor->is_other_cube)) return false;
    if (actor->step == CLIMB_FIRST_HALF) {
        actor->step = CLIMB_SECOND_HALF;
        return false;
    }
    finish_step(actor);
    return true;
}

static void end_after_landing(Actor *actor) {
    actor->busy = false;
    if (options.last_landing_shows_zeros && !keeps_moving(&actor->script)) halt(actor, STANDING);
}

static void take_steps(Actor *actor) {
    if (actor->command.verb == DO_CLIMB && actor->step == FLAT) actor->step = CLIMB_FIRST_HALF;
    if (push(actor) && ++actor->elapsed == actor->command.amount) end_after_landing(actor);
}

/* The motion while balancing and rolling back is invented: nothing is published about it. */
static void balance_then_land(Actor *actor) {
    Cube *cube = actor->cube;
    actor->deviated |= cube->angle >= BALANCE_ANGLE;
    if (!actor->deviated || actor->elapsed == actor->command.amount) {
        cube->balance_time = 0;
        if (push(actor)) end_after_landing(actor);
        return;
    }
    bool tapping = actor->elapsed++ / 2 % 2;
    hold_key(actor, tapping ? actor->direction : 0);
    run_down_boost(cube);
    cube->angle_speed = tapping ? BALANCE_WOBBLE : -BALANCE_WOBBLE;
    cube->angle += cube->angle_speed;
    cube->balance_time++;
    actor->rolled = false;
}

static int opposite_of(int direction) { return direction % 2 ? direction + 1 : direction - 1; }

static void roll_back(Actor *actor) {
    Cube *cube = actor->cube;
    actor->deviated |= cube->angle >= LET_GO_ANGLE;
    if (!actor->deviated) {
        push(actor);
        return;
    }
    hold_key(actor, actor->command.verb == DO_REVERSE ? opposite_of(actor->direction) : 0);
    run_down_boost(cube);
    cube->angle_speed -= options.constants.gravity + START_SPEED;
    cube->angle += cube->angle_speed;
    actor->rolled = false;
    if (cube->angle > 0) return;
    halt(actor, STANDING);
    actor->busy = false;
}

static void fall(Actor *actor) {
    Cube *cube = actor->cube;
    rest(actor, FALLING);
    cube->fall_speed += FALL_ACCELERATION;
    int left = actor->command.amount * BLOCK - actor->elapsed;
    int drop = cube->fall_speed < left ? cube->fall_speed : left;
    actor->origin.z -= drop;
    actor->elapsed += drop;
    if (drop < left) return;
    cube->fall_speed = 0;
    actor->busy = false;
}

static void resize(Actor *actor, int action, int size) {
    Cube *cube = actor->cube;
    rest(actor, action);
    int ticks_left = actor->command.amount - actor->elapsed++;
    cube->render_size += (FULL_RENDER_SIZE / size - cube->render_size) / ticks_left;
    if (ticks_left > 1) return;
    set_size(cube, size);
    actor->origin = (Point){cube->block.x * BLOCK, cube->block.y * BLOCK, cube->block.z * BLOCK};
    actor->busy = false;
}

static void stand(Actor *actor) {
    rest(actor, STANDING);
    actor->busy = ++actor->elapsed < actor->command.amount;
}

void act_one_tick(Actor *actor, bool collects_prism) {
    Verb verb = actor->command.verb;
    if (collects_prism && !options.prism_after_update) collect_prism(actor->cube);
    switch (verb) {
    case DO_ROLL:
    case DO_CLIMB: take_steps(actor); break;
    case DO_EDGE: balance_then_land(actor); break;
    case DO_ROLLBACK:
    case DO_REVERSE: roll_back(actor); break;
    case DO_FALL: fall(actor); break;
    case DO_SHRINK: resize(actor, SHRINKING, MINI_SIZE); break;
    case DO_GROW: resize(actor, GROWING, NORMAL_SIZE); break;
    default: stand(actor); break;
    }
    if (collects_prism && options.prism_after_update) collect_prism(actor->cube);

    bool plain = actor->rolled && !collects_prism && (verb == DO_ROLL || verb == DO_CLIMB);
    actor->plain_ticks = plain ? actor->plain_ticks + 1 : 0;
    pose_cube(actor->cube, actor->origin, actor->direction, actor->step);
}
