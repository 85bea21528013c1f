/* Where a cube and its corners are. */
#pragma once
#include "layout.h"
#include "rules.h"

/* The unit vector of a direction on the flat. */
Point heading_of(int direction);
int opposite_of(int direction);
Point moved(Point from, Point heading, int forward, int up);

/* Sets the cube's position and corners from its angle and the place, in 30ths, where its step began. */
void pose_cube(Cube *cube, Point origin, int direction, StepKind step);
