/* The command line. README.md describes each switch. */
#pragma once
#include <stdbool.h>
#include <wchar.h>

typedef enum { COUNTER_FIRST, COUNTER_MIDDLE, COUNTER_LAST } CounterOrder;

enum { LONGEST_TIMED_DROP = 3 };

typedef enum { WASD, ARROWS, PAD } Device;
typedef enum { AT_LANDING, AT_START, GRADUAL, AT_START_AND_GRADUAL, USUAL_PLACE } PlaceShown;
typedef enum { COUNT_WITH, COUNT_BEFORE, COUNT_AFTER } PrismCount;

/* Made-up rules, which nobody has described. */
typedef enum { CLIMB_LANDING_COSTS, MINI_LANDING_DIVIDES, PRISM_KICKS, TURN_KEEPS_HALF, QUIRK_COUNT } Quirk;
extern const char *const QUIRK_NAMES[QUIRK_COUNT];

typedef struct {
    int tipping_angle, landing_angle, angle_speed_limit, gravity;
    int start_angle, landing_divisor, climb_divisor, boost_length;
} Constants;

/* A fraction. Without its switch, `whole` is 0. */
typedef struct {
    int part, whole;
} Share;

typedef struct {
    int hz, ticks, seed;
    const wchar_t *wait_for, *log, *dump;
    const char *script, *dark_script;
    bool hold, has_map;

    bool prism_after_update, first_tick_shows_start, boost_goes_negative, boost_waits_at_rest;
    bool steps_stop_at_22, second_half_shows_moving, last_landing_shows_zeros, early_signature;
    bool let_go_snaps_back, let_go_shows_no_speed, fall_shows_no_speed, turn_keeps_speed, turn_keeps_angle_speed;
    bool abandon_takes_two_ticks, climbs_show_edging, input_fields_stick;
    Device device;
    PrismCount prism_count;
    Constants constants;
    bool quirks[QUIRK_COUNT], hidden_fields;

    int drop_ticks[LONGEST_TIMED_DROP + 1]; /* by the number of blocks */
    int resize_ticks, throw_blocks, throw_ticks, platform_lag;
    PlaceShown place;
    Share turn_keeps, fall_keeps, stop_keeps;
    int coasting_loss, hang_bounce, short_tap_every, two_updates_every;
    bool fall_shows_moving, roll_back_is_mirrored;

    CounterOrder counter;
    bool tear, high, decoy, bad_signature, garbage;
    int stall_every, stall_ms, skip_every, skip_count, move_every, shift;
    int fault_every, glitch_every;
    bool faults_on_resuming;
} Options;

extern Options options;

void parse_options(int count, wchar_t **arguments);
