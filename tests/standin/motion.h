/* One update of a cube, given the key that is held. */
#pragma once
#include "layout.h"
#include "rules.h"

/* What a tick was. README.md describes each. */
typedef enum {
    STAND, START, ROLL, TURN, PRESS_AGAIN, ROLL_ON, LET_GO, FINISH, FALL_BACK, SLIP_BACK, ABANDON,
    FALL, HANG, SINK, BALANCE, RESIZE, THROW,
} Move;

/* What the next step meets. The map says, or without one the script. */
typedef enum { NOTHING_AHEAD, BLOCK_AHEAD, WALL_AHEAD } Obstacle;

typedef struct {
    Cube *cube;
    bool is_other_cube;
    Obstacle ahead;

    Point origin;  /* in 30ths; where the step in progress began */
    int direction; /* of the step in progress, or the last one */
    StepKind step;
    bool in_step, has_speed, against_wall, on_wall, still_abandoning;
    bool is_dead, at_exit; /* only on a map */
    int unshown_speed; /* the speed, while its field shows 0 */
    int speed_at_stop; /* for --stop-keeps */
    bool is_mirrored;  /* its fields show a step the other way */
    int turns;

    /* About the latest tick, and the one before: */
    Move move, previous_move;
    bool landed, was_blocked, had_prism, follows_prism;
    const char *quirk; /* the made-up rule that changed it, or NULL */
} Body;

/* Each tick is begin_tick, one of the five that follow it, and end_tick. */
void begin_tick(Body *body, bool collects_prism);
void update(Body *body, int key); /* `key` is a direction, or 0 */
void rest(Body *body, int action, Move move);
void fall(Body *body, int distance);
void resize(Body *body, int size, int ticks_left);
void fly(Body *body, int direction, int distance);
void end_tick(Body *body);

/* How far a cube goes in the tick after `elapsed`, in a fall that gathers speed over all of its ticks. */
int fall_distance(int height, int ticks, int elapsed);

/* The same, at a steady speed. */
int throw_distance(int blocks, int ticks, int elapsed);

void set_size(Cube *cube, int size);

/* Shows a cube at rest, without using a tick. */
void halt(Body *body, int action);

/* Whether the key was held and the published rules gave the latest tick's five values. */
bool followed_published_rules(const Body *body);
