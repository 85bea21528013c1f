/* The map's prisms, checkpoints, buttons, resizers, bumpers and exit. */
#pragma once
#include "motion.h"

/* What the rest of the game must keep count of. */
typedef struct {
    bool prism, checkpoint;
} Touched;

void reset_things(void);

/* Lets each thing act on the cube, before its update. */
Touched touch_things(Body *body, World *world);

/* Puts back the prisms that were collected since the last checkpoint. */
void restore_prisms(void);

/* In 30ths. */
Point respawn_place(const World *world);
