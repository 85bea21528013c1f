#include "terrain.h"

#include "events.h"
#include "options.h"
#include "pose.h"
#include "space.h"

/* Invented: it makes a fall of sixteen blocks take 19 ticks. */
enum { GREATEST_FALL_SPEED = 45 };

static struct {
    int fall_elapsed, fall_height; /* the height is to the floor that was below when the fall began */
    int resize_ticks_left, new_size;
    int throw_ticks_left, throw_direction;
    bool pushed;
} now;

static int side_of(const Body *body) { return body->cube->step_length; }

/* Where the cube would be, so many of its own lengths forward and up. */
static Point beside(const Body *body, int direction, int forward, int up) {
    return moved(body->origin, heading_of(direction), forward * side_of(body), up * side_of(body));
}

static bool fits(const Body *body, Point corner) { return !is_solid(corner, side_of(body)); }
static bool has_floor(const Body *body) { return !fits(body, raised(body->origin, -1)); }
static int platform_below(const Body *body) { return platform_in(raised(body->origin, -1), side_of(body)); }

void reset_terrain(void) {
    now.fall_elapsed = now.resize_ticks_left = now.throw_ticks_left = 0;
}

void start_resizing(int size) {
    now.new_size = size;
    now.resize_ticks_left = options.resize_ticks;
}

void start_throw(int direction) {
    now.throw_direction = direction;
    now.throw_ticks_left = options.throw_ticks;
}

bool is_settled(const Body *body) {
    return !body->in_step && !body->is_dead && !now.resize_ticks_left && !now.throw_ticks_left && has_floor(body);
}

bool has_whole_floor_ahead(const Body *body, int direction) {
    Point near = raised(beside(body, direction, 1, 0), -1);
    Point far = {near.x + side_of(body) - 1, near.y + side_of(body) - 1, near.z};
    return is_solid(near, 1) && is_solid(far, 1);
}

Point block_under_centre(const Body *body) {
    int half = side_of(body) / 2;
    return block_of((Point){body->origin.x + half, body->origin.y + half, body->origin.z + half});
}

static int carrier_of(const Body *body) {
    int climbed = platform_in(beside(body, body->direction, 1, 0), side_of(body));
    return body->step != FLAT && climbed != NO_PLATFORM ? climbed : platform_below(body);
}

/* False if the platform is still, or if something is in the way. */
static bool go_with(Body *body, int platform) {
    Point shift = platform_shift(platform);
    Point to = moved(body->origin, shift, 1, shift.z);
    if (same_point(to, body->origin) || !fits(body, to)) return false;
    body->origin = to;
    return true;
}

void carry_cube(Body *body) {
    int carrier = carrier_of(body);
    move_platforms();
    if (carrier != NO_PLATFORM && go_with(body, carrier)) note_numbered_event("ride", carrier);

    int pusher = platform_in(body->origin, side_of(body));
    now.pushed = pusher != NO_PLATFORM;
    if (!now.pushed) return;
    if (go_with(body, pusher)) {
        note_numbered_event("push", pusher);
    } else {
        body->is_dead = true;
        note_event("crush");
    }
}

/* How far the cube can go down before a floor stops it, or it dies. */
static int room_below(const Body *body) {
    int room = 0;
    while (body->origin.z - room > DEADLY_Z * BLOCK && fits(body, raised(body->origin, -room - 1))) room++;
    return room;
}

static int whole_blocks(int height) { return (height + BLOCK - 1) / BLOCK; }

static int next_fall_distance(void) {
    int timed_height = now.fall_height < LONGEST_TIMED_DROP * BLOCK ? now.fall_height : LONGEST_TIMED_DROP * BLOCK;
    int ticks = options.drop_ticks[whole_blocks(timed_height)];
    return now.fall_elapsed < ticks ? fall_distance(timed_height, ticks, now.fall_elapsed) : GREATEST_FALL_SPEED;
}

static void keep_falling(Body *body) {
    int room = room_below(body);
    bool is_over_void = body->origin.z - room == DEADLY_Z * BLOCK;
    if (!now.fall_elapsed) now.fall_height = room;
    if (is_over_void)
        note_event("void");
    else
        note_numbered_event("drop", whole_blocks(now.fall_height));

    int distance = next_fall_distance();
    fall(body, distance < room ? distance : room);
    now.fall_elapsed++;
    if (is_over_void && distance >= room) {
        body->is_dead = true;
        note_event("death");
    }
}

static void keep_flying(Body *body) {
    int elapsed = options.throw_ticks - now.throw_ticks_left--;
    int wanted = throw_distance(options.throw_blocks, options.throw_ticks, elapsed);
    int distance = 0;
    while (distance < wanted && fits(body, moved(body->origin, heading_of(now.throw_direction), distance + 1, 0)))
        distance++;
    if (distance < wanted) now.throw_ticks_left = 0;
    fly(body, now.throw_direction, distance);
    note_event("throw");
}

static Obstacle obstacle_ahead(const Body *body, int direction) {
    if (fits(body, beside(body, direction, 1, 0))) return NOTHING_AHEAD;
    return fits(body, beside(body, direction, 1, 1)) ? BLOCK_AHEAD : WALL_AHEAD;
}

/* The event that says why no step can begin that way, or NULL. */
static const char *hindrance(const Body *body, int direction) {
    if (!fits(body, beside(body, direction, 0, 1))) return "blocked:overhead";
    if (obstacle_ahead(body, direction) == NOTHING_AHEAD)
        return fits(body, beside(body, direction, 1, 1)) ? NULL : "blocked:above-ahead";
    return fits(body, beside(body, direction, -1, 0)) ? NULL : "blocked:behind";
}

static void follow_key(Body *body, int key) {
    const char *blocked = NULL;
    if (body->in_step) {
        if (body->step == FLAT && obstacle_ahead(body, body->direction) != NOTHING_AHEAD) blocked = "blocked:platform";
    } else if (key && !body->still_abandoning) {
        blocked = hindrance(body, key);
        body->ahead = obstacle_ahead(body, key);
    }
    if (blocked) {
        rest(body, STANDING, STAND);
        body->was_blocked = true;
        note_event(blocked);
        return;
    }
    bool was_climbing = body->step != FLAT;
    update(body, key);
    if (body->step != FLAT || (was_climbing && body->landed)) note_event(body->against_wall ? "wall" : "climb");
}

static int nearest_multiple(int value, int unit) { return floor_divide(value + unit / 2, unit) * unit; }

static void put_on_nearest_block(Body *body) {
    int side = side_of(body);
    Point nearest = {nearest_multiple(body->origin.x, side), nearest_multiple(body->origin.y, side), body->origin.z};
    if (same_point(nearest, body->origin) || !fits(body, nearest)) return;
    body->origin = nearest;
    note_event("snap");
}

void update_on_map(Body *body, int key) {
    if (body->is_dead || body->at_exit) {
        rest(body, STANDING, STAND);
        return;
    }
    if (now.throw_ticks_left) {
        keep_flying(body);
    } else if (now.resize_ticks_left) {
        resize(body, now.new_size, now.resize_ticks_left--);
        note_event(now.new_size == MINI_SIZE ? "shrink" : "grow");
    } else if (!body->in_step && !has_floor(body)) {
        keep_falling(body);
        return;
    } else {
        follow_key(body, key);
    }
    now.fall_elapsed = 0;
    body->cube->falling_from_spawn = 0;
    if (!body->in_step && !now.throw_ticks_left && !now.pushed && platform_below(body) == NO_PLATFORM)
        put_on_nearest_block(body);
}
