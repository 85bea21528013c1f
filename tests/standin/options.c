#include "options.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "faults.h"
#include "map.h"
#include "system.h"

Options options = {
    .hz = 30,
    .seed = 1,
    .skip_count = 1,
    .drop_ticks = {[1] = 5, [2] = 9, [3] = 10},
    .resize_ticks = 8,
    .place = USUAL_PLACE,
    .constants = {
        .tipping_angle = 57344,
        .landing_angle = 126976,
        .angle_speed_limit = 61440,
        .gravity = 2457,
        .start_angle = 4096,
        .landing_divisor = 10,
        .climb_divisor = 6,
        .boost_length = 100,
    },
};

const char *const QUIRK_NAMES[QUIRK_COUNT] = {"climb-landing", "mini-landing", "prism-kick", "turn-half"};

/* Each in the order of its enum. */
static const char *const COUNTER_ORDERS[] = {"first", "middle", "last"};
static const char *const DEVICES[] = {"wasd", "arrows", "pad"};
static const char *const PLACES[] = {"landing", "start", "gradual", "start-gradual"};
static const char *const PRISM_COUNTS[] = {"with", "before", "after"};

typedef struct {
    const char *name;
    int *target;
} Number;

static const Number NUMBERS[] = {
    {"--hz", &options.hz},
    {"--ticks", &options.ticks},
    {"--move", &options.move_every},
    {"--fault-every", &options.fault_every},
    {"--glitch-every", &options.glitch_every},
    {"--drop", &options.drop_ticks[1]},
    {"--drop-2", &options.drop_ticks[2]},
    {"--drop-3", &options.drop_ticks[3]},
    {"--resize", &options.resize_ticks},
    {"--platform-lag", &options.platform_lag},
    {"--coasting", &options.coasting_loss},
    {"--hang-bounce", &options.hang_bounce},
    {"--short-taps", &options.short_tap_every},
    {"--two-updates", &options.two_updates_every},
};

static const Number CONSTANTS[] = {
    {"tipping_angle", &options.constants.tipping_angle},
    {"landing_angle", &options.constants.landing_angle},
    {"angle_speed_limit", &options.constants.angle_speed_limit},
    {"gravity", &options.constants.gravity},
    {"start_angle", &options.constants.start_angle},
    {"landing_divisor", &options.constants.landing_divisor},
    {"climb_divisor", &options.constants.climb_divisor},
    {"boost_length", &options.constants.boost_length},
};

static const struct {
    const char *name;
    bool *target;
} FLAGS[] = {
    {"--hold", &options.hold},
    {"--tear", &options.tear},
    {"--high", &options.high},
    {"--decoy", &options.decoy},
    {"--bad-signature", &options.bad_signature},
    {"--early-signature", &options.early_signature},
    {"--garbage", &options.garbage},
    {"--hidden-fields", &options.hidden_fields},
    {"--faults-on-resuming", &options.faults_on_resuming},
};

static const struct {
    const char *name, *usual, *alternative;
    bool *target;
} UNKNOWNS[] = {
    {"--prism", "before", "after", &options.prism_after_update},
    {"--first-tick", "updated", "start", &options.first_tick_shows_start},
    {"--boost", "stops", "negative", &options.boost_goes_negative},
    {"--idle-boost", "runs", "waits", &options.boost_waits_at_rest},
    {"--steps", "count", "stop", &options.steps_stop_at_22},
    {"--second-half", "2", "1", &options.second_half_shows_moving},
    {"--landing", "shown", "zeros", &options.last_landing_shows_zeros},
    {"--let-go", "gravity", "snap", &options.let_go_snaps_back},
    {"--let-go-speed", "kept", "zero", &options.let_go_shows_no_speed},
    {"--fall-speed", "kept", "zero", &options.fall_shows_no_speed},
    {"--turn-speed", "reset", "kept", &options.turn_keeps_speed},
    {"--turn-angle-speed", "reset", "kept", &options.turn_keeps_angle_speed},
    {"--abandon", "1", "2", &options.abandon_takes_two_ticks},
    {"--fall-action", "3", "1", &options.fall_shows_moving},
    {"--roll-back", "plain", "mirrored", &options.roll_back_is_mirrored},
    {"--edging", "edges", "climbs", &options.climbs_show_edging},
    {"--input-fields", "cleared", "sticky", &options.input_fields_stick},
};

static bool same(const char *left, const char *right) { return strcmp(left, right) == 0; }

/* Only paths need more than ASCII, and those stay wide. */
static char *to_ascii(const wchar_t *wide) {
    char *text = calloc(wcslen(wide) + 1, 1);
    for (int i = 0; wide[i]; i++) text[i] = wide[i] < 128 ? (char)wide[i] : '?';
    return text;
}

static int whole_number(const char *text, int base, int lowest) {
    char *end;
    long number = strtol(text, &end, base);
    if (end == text || *end || number < lowest) fail("bad number", text);
    return number;
}

static int positive(const char *text) { return whole_number(text, 10, 1); }

/* Ends the text at the separator and returns what followed it. */
static char *split(char *text, char separator) {
    char *rest = strchr(text, separator);
    if (!rest) fail("a part is missing", text);
    *rest = '\0';
    return rest + 1;
}

static Share share(char *text) {
    int whole = strchr(text, '/') ? positive(split(text, '/')) : 1;
    return (Share){whole_number(text, 10, 0), whole};
}

static bool set_flag(const char *name) {
    for (int i = 0; i < COUNT_OF(FLAGS); i++)
        if (same(name, FLAGS[i].name)) return *FLAGS[i].target = true;
    return false;
}

static bool set_number(const Number *table, int count, const char *name, const char *value) {
    for (int i = 0; i < count; i++) {
        if (!same(name, table[i].name)) continue;
        *table[i].target = positive(value);
        return true;
    }
    return false;
}

static bool set_unknown(const char *name, const char *value) {
    for (int i = 0; i < COUNT_OF(UNKNOWNS); i++) {
        if (!same(name, UNKNOWNS[i].name)) continue;
        *UNKNOWNS[i].target = same(value, UNKNOWNS[i].alternative);
        if (!*UNKNOWNS[i].target && !same(value, UNKNOWNS[i].usual)) fail("unknown choice", value);
        return true;
    }
    return false;
}

static int choice(const char *const *choices, int count, const char *value) {
    for (int i = 0; i < count; i++)
        if (same(value, choices[i])) return i;
    fail("unknown choice", value);
}

static void set_value(const char *name, const wchar_t *wide_value) {
    char *value = to_ascii(wide_value);
    if (set_number(NUMBERS, COUNT_OF(NUMBERS), name, value) || set_unknown(name, value)) return;

    if (same(name, "--wait-for")) {
        options.wait_for = wide_value;
    } else if (same(name, "--log")) {
        options.log = wide_value;
    } else if (same(name, "--script")) {
        options.script = value;
    } else if (same(name, "--dark-script")) {
        options.dark_script = value;
    } else if (same(name, "--map")) {
        parse_map(value);
        options.has_map = true;
    } else if (same(name, "--place")) {
        options.place = choice(PLACES, COUNT_OF(PLACES), value);
    } else if (same(name, "--seed")) {
        options.seed = whole_number(value, 10, 0);
    } else if (same(name, "--shift")) {
        options.shift = whole_number(value, 16, INT_MIN);
    } else if (same(name, "--counter")) {
        options.counter = choice(COUNTER_ORDERS, COUNT_OF(COUNTER_ORDERS), value);
    } else if (same(name, "--device")) {
        options.device = choice(DEVICES, COUNT_OF(DEVICES), value);
    } else if (same(name, "--prism-count")) {
        options.prism_count = choice(PRISM_COUNTS, COUNT_OF(PRISM_COUNTS), value);
    } else if (same(name, "--quirk")) {
        options.quirks[choice(QUIRK_NAMES, QUIRK_COUNT, value)] = true;
    } else if (same(name, "--turn-keeps")) {
        options.turn_keeps = share(value);
    } else if (same(name, "--fall-keeps")) {
        options.fall_keeps = share(value);
    } else if (same(name, "--stop-keeps")) {
        options.stop_keeps = share(value);
    } else if (same(name, "--throw")) {
        options.throw_ticks = positive(split(value, ':'));
        options.throw_blocks = positive(value);
    } else if (same(name, "--dump")) {
        options.dump = wide_value;
    } else if (same(name, "--stall")) {
        options.stall_ms = positive(split(value, ':'));
        options.stall_every = positive(value);
    } else if (same(name, "--skip")) {
        if (strchr(value, ':')) options.skip_count = positive(split(value, ':'));
        options.skip_every = positive(value);
    } else if (same(name, "--set")) {
        char *number = split(value, '=');
        if (!set_number(CONSTANTS, COUNT_OF(CONSTANTS), value, number)) fail("unknown constant", value);
    } else if (same(name, "--fault") || same(name, "--glitch")) {
        char *field = split(value, ':');
        char *delta = split(field, ':');
        plan_fault(positive(value), field, whole_number(delta, 10, INT_MIN), same(name, "--glitch"));
    } else {
        fail("unknown switch", name);
    }
}

void parse_options(int count, wchar_t **arguments) {
    for (int i = 1; i < count; i++) {
        const char *name = to_ascii(arguments[i]);
        if (set_flag(name)) continue;
        if (++i == count) fail("unknown switch, or one without its value", name);
        set_value(name, arguments[i]);
    }
    if (options.place == USUAL_PLACE) options.place = options.has_map ? AT_LANDING : GRADUAL;
}
