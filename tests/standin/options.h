/* The command line. README.md describes each switch. */
#pragma once
#include <stdbool.h>
#include <wchar.h>

typedef enum { COUNTER_FIRST, COUNTER_MIDDLE, COUNTER_LAST } CounterOrder;

typedef struct {
    int tipping_angle, landing_angle, angle_speed_limit, gravity;
    int start_angle, landing_divisor, climb_divisor, boost_length;
} Constants;

typedef struct {
    int hz, ticks, seed;
    const wchar_t *wait_for, *log;
    const char *script, *dark_script;
    bool hold;

    bool prism_after_update, first_tick_shows_start, boost_goes_negative, boost_waits_at_rest;
    bool steps_stop_at_22, second_half_shows_moving, last_landing_shows_zeros, early_signature;
    Constants constants;

    CounterOrder counter;
    bool tear, high, decoy, bad_signature, garbage;
    int stall_every, stall_ms, skip_every, skip_count, move_every, shift;
    int fault_every, glitch_every;
} Options;

extern Options options;

void parse_options(int count, wchar_t **arguments);
