/* Where the map's platforms are now, and what is solid. A cube is its lowest corner and its side, in 30ths. */
#pragma once
#include "map.h"

enum { NO_PLATFORM = -1 };

void reset_platforms(void);
void start_platform(int platform);
void move_platforms(void);

/* How far the latest move_platforms took it. */
Point platform_shift(int platform);

/* The platform that any part of such a cube would be in, or NO_PLATFORM. */
int platform_in(Point corner, int side);

/* Whether any part of such a cube would be in a block or a platform. */
bool is_solid(Point corner, int side);
