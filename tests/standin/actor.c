#include "actor.h"

#include "options.h"
#include "pose.h"
#include "terrain.h"

enum { ROLLBACK_ANGLE = 8000, BALANCE_ANGLE = 30000, BALANCE_WOBBLE = 900 };
enum { LONG_DROP_TICKS = 12, THROW_TICKS_PER_BLOCK = 5 };

void sign_cube(Cube *cube, int size) {
    set_size(cube, size);
    cube->start_speed = options.bad_signature ? 4000 : START_SPEED;
    cube->gravity = options.bad_signature ? 2000 : PUBLISHED_GRAVITY;
}

void hold_key(Actor *actor, int direction) {
    if (direction != actor->key) actor->older_key = direction ? actor->key : 0;
    if (actor->older_key && actor->overlap_ticks)
        actor->overlap_ticks--;
    else
        actor->older_key = 0;
    actor->key = direction;

    if (!direction && options.input_fields_stick) return;
    Point heading = heading_of(direction);
    actor->body.cube->input_axis = !direction ? 0 : heading.x ? 1 : 2;
    actor->body.cube->input_direction = direction ? heading.x + heading.y : -1;
}

void place_body(Body *body, Point origin, int size) {
    Cube *cube = body->cube;
    *body = (Body){.cube = cube, .is_other_cube = body->is_other_cube, .origin = origin, .direction = SOUTH_EAST};
    *cube = (Cube){.steps_since_last_prism = SLOWEST_STEP_COUNT, .input_direction = -1};
    sign_cube(cube, size);
    pose_cube(cube, origin, SOUTH_EAST, FLAT);
}

void place_actor(Actor *actor, Point origin, int size) {
    *actor = (Actor){.body = actor->body, .script = actor->script, .heading = SOUTH_EAST};
    place_body(&actor->body, origin, size);
}

/* `side` is 0 or 1. */
static int across(int direction, int side) { return (heading_of(direction).x ? NORTH_EAST : NORTH_WEST) + side; }

static bool tap_is_short(const Actor *actor) {
    static int taps;
    if (!options.short_tap_every || actor->body.is_other_cube || actor->key) return false;
    return ++taps % options.short_tap_every == 0;
}

void begin_command(Actor *actor, Command command) {
    switch (command.verb) {
    case DO_HEAD: actor->heading = command.amount; break;
    case DO_TURN: actor->heading = across(actor->heading, command.amount); break;
    case DO_BACK: actor->heading = opposite_of(actor->heading); break;
    case DO_OVERLAP: actor->overlap_ticks = command.amount; break;
    case DO_BLOCK: actor->body.ahead = BLOCK_AHEAD; break;
    case DO_WALL: actor->body.ahead = WALL_AHEAD; break;
    default:
        actor->command = command;
        actor->busy = true;
        actor->elapsed = 0;
        actor->second_part = false;
        actor->key_is_unseen = command.verb == DO_TAP && tap_is_short(actor);
        if (actor->key_is_unseen) actor->command.amount = 1;
    }
}

/* A fault or a made-up rule can leave too little speed for a climb, in which it never grows. */
static bool climb_is_hopeless(const Body *body) {
    return body->step == CLIMB_FIRST_HALF && body->cube->speed <= options.constants.gravity;
}

static void play_key(Actor *actor, int key) {
    if (key == actor->body.direction && climb_is_hopeless(&actor->body)) key = 0;
    hold_key(actor, key);
    if (options.has_map)
        update_on_map(&actor->body, key);
    else
        update(&actor->body, key);
    if (key && actor->key_is_unseen) actor->body.quirk = "short-taps";
}

static bool count_one(Actor *actor) { return ++actor->elapsed == actor->command.amount; }

static void play_until_step_ends(Actor *actor, int key) {
    play_key(actor, key);
    actor->busy = actor->body.in_step;
}

static void take_steps(Actor *actor) {
    Body *body = &actor->body;
    if (actor->command.verb == DO_CLIMB && !body->in_step) body->ahead = BLOCK_AHEAD;
    play_key(actor, actor->heading);
    bool made_a_step = body->landed && body->direction == actor->heading;
    bool cannot_go_on = body->on_wall || body->was_blocked || body->is_dead || body->move == THROW;
    if ((made_a_step && count_one(actor)) || cannot_go_on) actor->busy = false;
}

static void coast(Actor *actor) {
    play_until_step_ends(actor, 0);
    if (options.has_map) actor->busy = actor->body.move != STAND;
}

/* A floor that is there already may be about to leave, so this waits to see one come. */
static void wait_for_floor(Actor *actor) {
    play_key(actor, 0);
    bool has_floor = has_whole_floor_ahead(&actor->body, actor->heading);
    bool floor_came = has_floor && actor->second_part;
    actor->second_part = !has_floor;
    actor->busy = !floor_came && !count_one(actor);
}

static void hold_then_let_go(Actor *actor) {
    Body *body = &actor->body;
    Verb verb = actor->command.verb;
    if (actor->second_part) {
        play_until_step_ends(actor, verb == DO_REVERSE && body->in_step ? opposite_of(actor->heading) : 0);
        return;
    }
    if (verb == DO_HANG && !body->in_step) body->ahead = WALL_AHEAD;
    play_key(actor, actor->heading);
    if (verb == DO_TAP)
        actor->second_part = count_one(actor);
    else if (verb == DO_HANG)
        actor->second_part = body->on_wall && count_one(actor);
    else
        actor->second_part = body->cube->angle >= ROLLBACK_ANGLE;
}

/* The motion while balancing is invented: nothing is published about it. */
static void balance_then_land(Actor *actor) {
    Cube *cube = actor->body.cube;
    actor->second_part |= cube->angle >= BALANCE_ANGLE;
    if (!actor->second_part || actor->elapsed == actor->command.amount) {
        cube->balance_time = 0;
        play_key(actor, actor->heading);
        actor->busy = !actor->body.landed && !actor->body.on_wall;
        return;
    }
    bool tapping = actor->elapsed++ / 2 % 2;
    hold_key(actor, tapping ? actor->heading : 0);
    run_down_boost(cube);
    cube->angle_speed = tapping ? BALANCE_WOBBLE : -BALANCE_WOBBLE;
    cube->angle += cube->angle_speed;
    cube->balance_time++;
    actor->body.move = BALANCE;
}

static int ticks_to_drop(int blocks) {
    return blocks <= LONGEST_TIMED_DROP ? options.drop_ticks[blocks] : LONG_DROP_TICKS;
}

static void drop(Actor *actor) {
    int ticks = actor->command.ticks ? actor->command.ticks : ticks_to_drop(actor->command.amount);
    hold_key(actor, actor->body.has_speed && keeps_moving(&actor->script) ? actor->heading : 0);
    fall(&actor->body, fall_distance(actor->command.amount * BLOCK, ticks, actor->elapsed));
    actor->busy = ++actor->elapsed < ticks;
}

static void change_size(Actor *actor, int size) {
    hold_key(actor, 0);
    resize(&actor->body, size, actor->command.amount - actor->elapsed);
    actor->busy = !count_one(actor);
}

static int ticks_to_throw(int blocks) {
    if (!options.throw_blocks) return blocks * THROW_TICKS_PER_BLOCK;
    return (blocks * options.throw_ticks + options.throw_blocks - 1) / options.throw_blocks;
}

static void be_thrown(Actor *actor) {
    int ticks = ticks_to_throw(actor->command.amount);
    hold_key(actor, 0);
    fly(&actor->body, actor->heading, throw_distance(actor->command.amount, ticks, actor->elapsed));
    actor->busy = ++actor->elapsed < ticks;
}

static void carry_out(Actor *actor) {
    Verb verb = actor->command.verb;
    bool waits_for_step = verb == DO_FALL || verb == DO_SHRINK || verb == DO_GROW || verb == DO_THROW;
    if (waits_for_step && (actor->body.in_step || actor->body.still_abandoning)) {
        play_key(actor, 0);
        return;
    }
    switch (verb) {
    case DO_ROLL:
    case DO_CLIMB: take_steps(actor); break;
    case DO_TAP:
    case DO_HANG:
    case DO_ROLLBACK:
    case DO_REVERSE: hold_then_let_go(actor); break;
    case DO_EDGE: balance_then_land(actor); break;
    case DO_COAST: coast(actor); break;
    case DO_WAIT: wait_for_floor(actor); break;
    case DO_FALL: drop(actor); break;
    case DO_SHRINK: change_size(actor, MINI_SIZE); break;
    case DO_GROW: change_size(actor, NORMAL_SIZE); break;
    case DO_THROW: be_thrown(actor); break;
    default:
        play_key(actor, verb == DO_PRESS ? actor->heading : 0);
        actor->busy = !count_one(actor);
    }
}

static bool stops_next(const Actor *actor) {
    if (options.has_map && !is_settled(&actor->body)) return false;
    if (!actor->busy) return !keeps_moving(&actor->script);
    return actor->command.verb == DO_STOP || actor->second_part;
}

void act_one_tick(Actor *actor, bool collects_prism) {
    Body *body = &actor->body;
    if (actor->script.free_ticks > 0) actor->script.free_ticks--;
    begin_tick(body, collects_prism);
    carry_out(actor);
    if (body->at_exit) actor->busy = false;
    actor->script.height = body->origin.z / BLOCK;
    if (body->landed && options.last_landing_shows_zeros && stops_next(actor)) halt(body, STANDING);
    end_tick(body);

    bool plain = followed_published_rules(body) && !collects_prism && !body->quirk && actor->command.verb != DO_EDGE;
    actor->plain_ticks = plain ? actor->plain_ticks + 1 : 0;
}

bool can_take_fault(const Actor *actor) {
    Move move = actor->body.move;
    if (move == ROLL) return actor->plain_ticks > 1;
    bool resumes = move == PRESS_AGAIN || move == ROLL_ON;
    return options.faults_on_resuming && resumes && actor->plain_ticks > 0 && !actor->body.follows_prism;
}
