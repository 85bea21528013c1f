#include "pose.h"

#include <math.h>

enum { QUARTER_TURN = 131072 };
static const double RIGHT_ANGLE = 1.5707963267948966;

static const Point CORNERS[8] = {
    {0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1},
};

Point heading_of(int direction) {
    switch (direction) {
    case NORTH_EAST: return (Point){0, -1, 0};
    case SOUTH_WEST: return (Point){0, 1, 0};
    case NORTH_WEST: return (Point){-1, 0, 0};
    default: return (Point){1, 0, 0};
    }
}

int opposite_of(int direction) { return direction % 2 ? direction + 1 : direction - 1; }

Point moved(Point from, Point heading, int forward, int up) {
    return (Point){from.x + heading.x * forward, from.y + heading.y * forward, from.z + up};
}

Point raised(Point from, int up) { return (Point){from.x, from.y, from.z + up}; }

bool same_point(Point left, Point right) { return left.x == right.x && left.y == right.y && left.z == right.z; }

Point block_of(Point position) {
    return (Point){floor_divide(position.x, BLOCK), floor_divide(position.y, BLOCK), floor_divide(position.z, BLOCK)};
}

Point corner_of(Point block) { return (Point){block.x * BLOCK, block.y * BLOCK, block.z * BLOCK}; }

/* A step on the flat turns about the lower leading edge, a climb about the upper one. */
static Point rotated_corner(Point corner, int span, Point heading, StepKind step, double radians) {
    Point offset = {corner.x * span, corner.y * span, corner.z * span};
    int leading_face = heading.x + heading.y > 0 ? span : 0;
    int forward = offset.x * heading.x + offset.y * heading.y - leading_face;
    int up = offset.z - (step == FLAT ? 0 : span);
    int new_forward = lround(forward * cos(radians) + up * sin(radians));
    int new_up = lround(up * cos(radians) - forward * sin(radians));
    return moved(offset, heading, new_forward - forward, new_up - up);
}

void pose_cube(Cube *cube, Point origin, int direction, StepKind step) {
    Point heading = heading_of(direction);
    int length = cube->step_length;
    double turned = (double)cube->angle / QUARTER_TURN;
    int progress = (int)(turned * length);

    cube->step_progress = (int16_t)progress;
    cube->block = cube->block_copy = block_of(origin);
    if (step == CLIMB_FIRST_HALF)
        cube->position = moved(origin, heading, 0, progress);
    else
        cube->position = moved(origin, heading, progress, step == FLAT ? 0 : length);

    double radians = (step == CLIMB_SECOND_HALF ? 1 + turned : turned) * RIGHT_ANGLE;
    for (int i = 0; i < 8; i++) {
        Point offset = rotated_corner(CORNERS[i], length - 1, heading, step, radians);
        cube->corners[i] = (Point){origin.x + offset.x, origin.y + offset.y, origin.z + offset.z};
        /* In the real snapshot the push corners trail the cube by one step. */
        cube->push_corners[i] = moved(cube->corners[i], heading, -length, 0);
    }
}
