#include "motion.h"

#include "options.h"
#include "pose.h"

/* Invented: the values on a wall are not known. */
enum { HANG_WOBBLE = 700, SINK_GRAVITY = 900, WALL_CLIMB_RATE = 9000, BOUNCE_PULL = 2000 };
enum { SPIN_WHEN_THROWN = 24576 };
enum { CLIMB_LANDING_COST = 300, MINI_LANDING_DIVISOR = 8, PRISM_KICK = 500 };

static const Constants *const constants = &options.constants;

static void show_action(Cube *cube, int action, int direction) {
    if (action != cube->action) cube->last_action = cube->action;
    if (direction != cube->direction && cube->direction) cube->last_direction = cube->direction;
    cube->action = action;
    cube->direction = direction;
}

static void show_step(Body *body) {
    bool shows_climb = body->step == CLIMB_FIRST_HALF ||
                       (body->step == CLIMB_SECOND_HALF && !options.second_half_shows_moving);
    show_action(body->cube, shows_climb ? CLIMBING : MOVING, body->direction + shows_climb * CLIMBING_DIRECTIONS);
    body->cube->climb_time = shows_climb ? body->cube->climb_time + 1 : 0;
}

static void idle_boost(Body *body) {
    if (!options.boost_waits_at_rest) run_down_boost(body->cube);
}

void halt(Body *body, int action) {
    Cube *cube = body->cube;
    if (body->has_speed) body->speed_at_stop = cube->speed;
    if (action != STANDING) body->speed_at_stop = 0;
    cube->speed = cube->angle = cube->angle_speed = cube->climb_time = 0;
    show_action(cube, action, 0);
    body->step = FLAT;
    body->in_step = body->has_speed = body->against_wall = body->on_wall = false;
    body->quirk = NULL;
}

void rest(Body *body, int action, Move move) {
    halt(body, action);
    idle_boost(body);
    body->move = move;
}

static int share_of(int amount, Share share) { return (int64_t)amount * share.part / share.whole; }

static int speed_with_share_of_gain(int speed, Share share) {
    return speed > START_SPEED ? START_SPEED + share_of(speed - START_SPEED, share) : START_SPEED;
}

int fall_distance(int height, int ticks, int elapsed) {
    int after = elapsed + 1;
    return height * after * after / (ticks * ticks) - height * elapsed * elapsed / (ticks * ticks);
}

int throw_distance(int blocks, int ticks, int elapsed) {
    return blocks * BLOCK * (elapsed + 1) / ticks - blocks * BLOCK * elapsed / ticks;
}

void fall(Body *body, int distance) {
    Cube *cube = body->cube;
    cube->angle = cube->angle_speed = cube->climb_time = 0;
    cube->fall_speed = distance;
    if (options.fall_keeps.whole && body->has_speed && body->previous_move != FALL) {
        cube->speed = share_of(cube->speed, options.fall_keeps);
        body->quirk = "fall-keeps";
    }
    if (options.fall_shows_moving && body->has_speed)
        show_action(cube, MOVING, body->direction);
    else
        show_action(cube, FALLING, 0);
    idle_boost(body);
    body->origin.z -= distance;
    body->move = FALL;
}

void set_size(Cube *cube, int size) {
    cube->size = size;
    cube->step_length = BLOCK / size;
    cube->render_size = FULL_RENDER_SIZE / size;
}

void resize(Body *body, int size, int ticks_left) {
    Cube *cube = body->cube;
    rest(body, size == MINI_SIZE ? SHRINKING : GROWING, RESIZE);
    cube->render_size += (FULL_RENDER_SIZE / size - cube->render_size) / ticks_left;
    if (ticks_left > 1) return;
    set_size(cube, size);
    body->origin = corner_of(block_of(body->origin));
}

void fly(Body *body, int direction, int distance) {
    Cube *cube = body->cube;
    int32_t angle = body->previous_move == THROW ? cube->angle : 0;
    rest(body, THROWN, THROW);
    cube->angle_speed = SPIN_WHEN_THROWN;
    cube->angle = (angle + SPIN_WHEN_THROWN) % constants->landing_angle;
    body->origin = moved(body->origin, heading_of(direction), distance, 0);
}

/* Marks the tick if the player's cube is under this made-up rule. */
static bool quirk_applies(Body *body, Quirk quirk) {
    if (body->is_other_cube || !options.quirks[quirk]) return false;
    body->quirk = QUIRK_NAMES[quirk];
    return true;
}

static void turn(Body *body) {
    Cube *cube = body->cube;
    if (cube->size == NORMAL_SIZE && quirk_applies(body, TURN_KEEPS_HALF)) {
        cube->speed /= 2;
    } else if (options.turn_keeps.whole) {
        cube->speed = speed_with_share_of_gain(cube->speed, options.turn_keeps);
        body->quirk = "turn-keeps";
    } else if (!options.turn_keeps_speed) {
        cube->speed = START_SPEED;
    }
    if (!options.turn_keeps_angle_speed) cube->angle_speed = 0;
    body->turns++;
}

static Move held_move(const Body *body) {
    switch (body->previous_move) {
    case FALL: return ROLL_ON;
    case LET_GO:
    case FINISH:
    case SLIP_BACK: return PRESS_AGAIN;
    default: return ROLL;
    }
}

static void start_from_rest(Body *body, int key) {
    start_movement(body->cube);
    if (options.stop_keeps.whole && body->speed_at_stop && key == body->direction) {
        body->cube->speed = speed_with_share_of_gain(body->speed_at_stop, options.stop_keeps);
        body->quirk = "stop-keeps";
    }
}

static void begin_step(Body *body, int key) {
    body->move = !body->has_speed ? START : key != body->direction ? TURN : held_move(body);
    if (body->move == START) start_from_rest(body, key);
    if (body->move == TURN) turn(body);
    body->direction = key;
    body->step = body->ahead == NOTHING_AHEAD ? FLAT : CLIMB_FIRST_HALF;
    body->against_wall = body->ahead == WALL_AHEAD;
    body->ahead = NOTHING_AHEAD;
    body->in_step = body->has_speed = true;
}

static Point end_of_step(const Body *body) {
    int length = body->cube->step_length;
    return moved(body->origin, heading_of(body->direction), length, body->step == FLAT ? 0 : length);
}

static void land(Body *body) {
    Cube *cube = body->cube;
    int32_t arriving_speed = cube->angle_speed;
    end_step(cube, body->step);
    if (body->step == CLIMB_SECOND_HALF && quirk_applies(body, CLIMB_LANDING_COSTS))
        cube->speed -= CLIMB_LANDING_COST;
    if (cube->size == MINI_SIZE && quirk_applies(body, MINI_LANDING_DIVIDES))
        cube->angle_speed = arriving_speed / MINI_LANDING_DIVISOR;

    body->origin = end_of_step(body);
    body->step = FLAT;
    body->in_step = false;
    body->landed = true;
}

static void fall_back(Body *body) {
    if (body->step == CLIMB_SECOND_HALF) {
        /* The angle speed stays: at 0, the first failsafe would throw the cube to the foot of the climb. */
        body->step = CLIMB_FIRST_HALF;
        body->cube->angle = constants->landing_angle;
        body->move = SLIP_BACK;
    } else {
        halt(body, STANDING);
        body->move = FALL_BACK;
    }
}

static void bounce(Body *body) {
    Cube *cube = body->cube;
    int32_t room = constants->landing_angle - cube->angle;
    cube->angle_speed = room ? cube->angle_speed + BOUNCE_PULL : -options.hang_bounce;
    if (cube->angle_speed > room) cube->angle_speed = room;
    body->quirk = "hang-bounce";
}

static void stay_on_wall(Body *body, bool held) {
    Cube *cube = body->cube;
    if (held && options.hang_bounce) {
        bounce(body);
    } else if (held) {
        int32_t top = constants->landing_angle - cube->climb_time % 2 * HANG_WOBBLE;
        cube->angle_speed = top - cube->angle < WALL_CLIMB_RATE ? top - cube->angle : WALL_CLIMB_RATE;
    } else {
        cube->angle_speed = (cube->angle_speed < 0 ? cube->angle_speed : 0) - SINK_GRAVITY;
    }
    cube->angle += cube->angle_speed;
    body->move = held ? HANG : SINK;
    if (cube->angle < 0) halt(body, STANDING);
}

static void reach_top_of_wall(Body *body) {
    body->cube->angle = constants->landing_angle;
    body->cube->angle_speed = 0;
    body->on_wall = true;
    body->move = HANG;
}

static void advance(Body *body, bool held) {
    Cube *cube = body->cube;
    if (held) accelerate(cube, body->step, body->is_other_cube);
    bool coasts = !held && options.coasting_loss;
    if (coasts) {
        cube->speed = cube->speed > options.coasting_loss ? cube->speed - options.coasting_loss : 0;
        body->quirk = "coasting";
    }
    rotate(cube, body->step, held || coasts);

    if (cube->angle < 0 && !held) {
        fall_back(body);
        return;
    }
    if (cube->angle < 0) {
        cube->angle = cube->angle_speed = 0; /* the third failsafe */
    } else if (cube->angle > constants->landing_angle) {
        if (body->against_wall) {
            reach_top_of_wall(body);
            return;
        }
        if (body->step == CLIMB_FIRST_HALF) {
            end_step(cube, body->step);
            body->step = CLIMB_SECOND_HALF;
        } else {
            land(body);
        }
    }
    if (body->follows_prism && quirk_applies(body, PRISM_KICKS)) cube->angle_speed += PRISM_KICK;
}

static bool has_tipped(const Body *body) {
    return body->step != CLIMB_FIRST_HALF && body->cube->angle >= constants->tipping_angle;
}

void update(Body *body, int key) {
    if (body->still_abandoning) {
        body->still_abandoning = false;
        rest(body, STANDING, ABANDON);
        return;
    }
    if (!body->in_step && !key) {
        rest(body, STANDING, STAND);
        return;
    }

    if (!body->in_step) {
        begin_step(body, key);
    } else if (key == body->direction) {
        body->move = held_move(body);
    } else if (key && !has_tipped(body)) {
        rest(body, STANDING, ABANDON);
        body->still_abandoning = options.abandon_takes_two_ticks;
        return;
    } else if (options.let_go_snaps_back && !has_tipped(body) && !body->on_wall) {
        rest(body, STANDING, FALL_BACK);
        return;
    } else {
        body->move = key ? FINISH : LET_GO;
    }

    show_step(body);
    if (body->move == START && options.first_tick_shows_start) {
        idle_boost(body);
        return;
    }
    run_down_boost(body->cube);
    if (body->on_wall)
        stay_on_wall(body, key == body->direction);
    else
        advance(body, key == body->direction);
}

/* Shows a step as one the other way. Doing it again undoes it. */
static void mirror(Body *body) {
    Cube *cube = body->cube;
    cube->angle = constants->landing_angle - cube->angle;
    cube->angle_speed = -cube->angle_speed;
    cube->direction = opposite_of(cube->direction);
    body->is_mirrored = !body->is_mirrored;
}

void begin_tick(Body *body, bool collects_prism) {
    if (body->is_mirrored) mirror(body);
    if (body->unshown_speed) body->cube->speed = body->unshown_speed;
    body->unshown_speed = body->cube->fall_speed = 0;
    body->previous_move = body->move;
    body->landed = body->was_blocked = false;
    body->quirk = NULL;
    body->follows_prism = body->had_prism;
    body->had_prism = collects_prism;
    if (collects_prism && !options.prism_after_update) collect_prism(body->cube);
}

static bool hides_speed(Move move) {
    if (move == FALL) return options.fall_shows_no_speed;
    return options.let_go_shows_no_speed && (move == LET_GO || move == FINISH || move == SLIP_BACK || move == SINK);
}

/* pose_cube gives a position that moves gradually and a block that moves at the landing. */
static void show_place(const Body *body) {
    Cube *cube = body->cube;
    bool moves_at_start = options.place == AT_START || options.place == AT_START_AND_GRADUAL;
    Point place = moves_at_start && body->in_step && !body->against_wall ? end_of_step(body) : body->origin;
    cube->block = cube->block_copy = block_of(place);
    if (options.place == AT_LANDING || options.place == AT_START) cube->position = place;
}

void end_tick(Body *body) {
    Cube *cube = body->cube;
    if (body->had_prism && options.prism_after_update) collect_prism(cube);
    if (hides_speed(body->move)) {
        body->unshown_speed = cube->speed;
        cube->speed = 0;
    }
    if (options.hidden_fields) cube->secret_turns = body->turns;
    pose_cube(cube, body->origin, body->direction, body->step);
    show_place(body);
    if (options.roll_back_is_mirrored && body->move == LET_GO && body->step == FLAT && cube->angle_speed < 0) {
        mirror(body);
        body->quirk = "roll-back";
    }
}

bool followed_published_rules(const Body *body) {
    return body->move >= START && body->move <= ROLL_ON && body->has_speed;
}
