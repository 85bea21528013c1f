/* Where a cube and its corners are. */
#pragma once
#include "layout.h"
#include "rules.h"

/* The unit vector of a direction on the flat. */
Point heading_of(int direction);
int opposite_of(int direction);
Point moved(Point from, Point heading, int forward, int up);
Point raised(Point from, int up);
bool same_point(Point left, Point right);

/* Between blocks and 30ths. */
Point block_of(Point position);
Point corner_of(Point block);

/* Sets the cube's position and corners from its angle and the place, in 30ths, where its step began. */
void pose_cube(Cube *cube, Point origin, int direction, StepKind step);
