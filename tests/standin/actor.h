/* A cube carrying out commands, one tick at a time: the player's, or the darkcube. */
#pragma once
#include "layout.h"
#include "rules.h"
#include "script.h"

typedef struct {
    Cube *cube;
    Script script;
    bool is_other_cube;

    Command command;
    bool busy;
    int elapsed;   /* ticks, steps or 30ths of the command that are done */
    bool deviated; /* the step has left the published rules, to balance or roll back */

    Point origin; /* in 30ths; where the step in progress began */
    int direction;
    StepKind step;
    bool moving;

    /* About the latest tick: */
    int held_direction; /* 0 with no key down */
    bool rolled;        /* the published rules produced it */
    int plain_ticks;    /* how many in a row, up to this one, were plain rolling or climbing */
} Actor;

/* Makes a new cube at rest, as at the start of a level. */
void place_actor(Actor *actor, Point origin, int size);
void sign_cube(Cube *cube, int size);
void begin_command(Actor *actor, Command command);
void act_one_tick(Actor *actor, bool collects_prism);
void hold_key(Actor *actor, int direction);
