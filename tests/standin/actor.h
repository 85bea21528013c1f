/* Turns commands into key presses, one tick at a time: the player's, or the darkcube's. */
#pragma once
#include "motion.h"
#include "script.h"

typedef struct {
    Body body;
    Script script;

    Command command;
    bool busy;
    int elapsed;     /* ticks or steps of the command that are done */
    bool second_part; /* the command has gone on to letting go, to balancing, or to seeing no floor */

    int heading;       /* the key that the next press uses */
    int key;           /* the direction that is held, or 0 */
    bool key_is_unseen; /* it went down and up again between two ticks */
    int older_key;     /* one that is still down, though a newer key has taken over */
    int overlap_ticks; /* for how much longer */
    int plain_ticks;   /* how many in a row, up to the latest, followed the published rules and nothing else */
} Actor;

/* Makes a new cube at rest. The second also forgets the keys and the command, as at the start of a level. */
void place_body(Body *body, Point origin, int size);
void place_actor(Actor *actor, Point origin, int size);
void sign_cube(Cube *cube, int size);
void begin_command(Actor *actor, Command command);
void act_one_tick(Actor *actor, bool collects_prism);
void hold_key(Actor *actor, int direction);

/* Whether a fault in the latest tick could be taken for nothing else. */
bool can_take_fault(const Actor *actor);
