#include "rules.h"

#include "options.h"

enum { SPEED_LIMIT = 8192, MINI_SPEED = 16384, OTHER_ACCELERATION = 26, ANGLE_UNIT = 4096 };

static const Constants *const constants = &options.constants;

int32_t floor_divide(int32_t value, int32_t divisor) {
    int32_t quotient = value / divisor;
    return value % divisor < 0 ? quotient - 1 : quotient;
}

void start_movement(Cube *cube) {
    cube->speed = START_SPEED;
    cube->angle_speed = 0;
    cube->angle = constants->start_angle;
}

void collect_prism(Cube *cube) {
    cube->steps_since_last_prism = 0;
    cube->prism_boost_timer = constants->boost_length;
}

void run_down_boost(Cube *cube) {
    if (cube->prism_boost_timer > 0 || options.boost_goes_negative) cube->prism_boost_timer--;
}

void accelerate(Cube *cube, StepKind step, bool is_other_cube) {
    if (is_other_cube) {
        cube->speed += OTHER_ACCELERATION;
    } else if (cube->size == MINI_SIZE) {
        cube->speed = MINI_SPEED;
    } else if (step != CLIMB_FIRST_HALF) {
        int32_t steps = cube->steps_since_last_prism;
        if (steps > SLOWEST_STEP_COUNT) steps = SLOWEST_STEP_COUNT;
        cube->speed += (102300 - 4536 * steps) / 100;
        if (cube->speed > SPEED_LIMIT) cube->speed = SPEED_LIMIT;
    }
}

void rotate(Cube *cube, StepKind step, bool pushes) {
    if (cube->angle_speed == 0) cube->angle = constants->start_angle;

    if (cube->angle >= constants->tipping_angle && step != CLIMB_FIRST_HALF)
        cube->angle_speed += constants->gravity;
    else
        cube->angle_speed -= constants->gravity;
    if (pushes && cube->angle_speed + cube->speed < constants->angle_speed_limit) cube->angle_speed += cube->speed;

    cube->angle += cube->angle_speed;
}

void end_step(Cube *cube, StepKind step) {
    if (step == CLIMB_FIRST_HALF) {
        cube->angle = constants->start_angle;
    } else {
        bool too_fast = cube->angle_speed > constants->angle_speed_limit;
        cube->angle = too_fast ? (cube->angle / ANGLE_UNIT - 31) * ANGLE_UNIT : 0;
        int32_t divisor = step == CLIMB_SECOND_HALF ? constants->climb_divisor : constants->landing_divisor;
        cube->angle_speed = floor_divide(cube->angle_speed, divisor);
    }

    cube->total_steps++;
    if (cube->prism_boost_timer > 0) return;
    if (options.steps_stop_at_22 && cube->steps_since_last_prism >= SLOWEST_STEP_COUNT) return;
    cube->steps_since_last_prism++;
}
