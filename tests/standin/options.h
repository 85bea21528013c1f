/* The command line. README.md describes each switch. */
#pragma once
#include <stdbool.h>
#include <wchar.h>

typedef enum { COUNTER_FIRST, COUNTER_MIDDLE, COUNTER_LAST } CounterOrder;

typedef enum { WASD, ARROWS, PAD } Device;
typedef enum { COUNT_WITH, COUNT_BEFORE, COUNT_AFTER } PrismCount;

/* Made-up rules, which nobody has described. */
typedef enum { CLIMB_LANDING_COSTS, MINI_LANDING_DIVIDES, PRISM_KICKS, TURN_KEEPS_HALF, QUIRK_COUNT } Quirk;
extern const char *const QUIRK_NAMES[QUIRK_COUNT];

typedef struct {
    int tipping_angle, landing_angle, angle_speed_limit, gravity;
    int start_angle, landing_divisor, climb_divisor, boost_length;
} Constants;

typedef struct {
    int hz, ticks, seed;
    const wchar_t *wait_for, *log, *dump;
    const char *script, *dark_script;
    bool hold;

    bool prism_after_update, first_tick_shows_start, boost_goes_negative, boost_waits_at_rest;
    bool steps_stop_at_22, second_half_shows_moving, last_landing_shows_zeros, early_signature;
    bool let_go_snaps_back, let_go_shows_no_speed, fall_shows_no_speed, turn_keeps_speed, turn_keeps_angle_speed;
    bool abandon_takes_two_ticks, one_block_takes_six_ticks, climbs_show_edging, input_fields_stick;
    Device device;
    PrismCount prism_count;
    Constants constants;
    bool quirks[QUIRK_COUNT], hidden_fields;

    CounterOrder counter;
    bool tear, high, decoy, bad_signature, garbage;
    int stall_every, stall_ms, skip_every, skip_count, move_every, shift;
    int fault_every, glitch_every;
    bool faults_on_resuming;
} Options;

extern Options options;

void parse_options(int count, wchar_t **arguments);
