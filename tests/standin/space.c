#include "space.h"

#include "options.h"
#include "pose.h"

static struct {
    bool running;
    int clock;
    Point corner, shift;
} platforms[MOST_OF_A_KIND];

/* A platform's block is one below its waypoint. */
static Point corner_at(Waypoint waypoint) { return corner_of(raised(waypoint.place, -1)); }

static Point part_way(Point from, Point to, int done, int whole) {
    return (Point){from.x + (to.x - from.x) * done / whole, from.y + (to.y - from.y) * done / whole,
                   from.z + (to.z - from.z) * done / whole};
}

/* Where the timetable puts a platform that has run for so many ticks. */
static Point timetable(const Platform *platform, int ticks) {
    Point from = corner_at(platform->waypoints[0]);
    for (int next = 0;;) {
        Waypoint waypoint = platform->waypoints[next++];
        Point to = corner_at(waypoint);
        if (ticks < waypoint.travel_ticks) return part_way(from, to, ticks, waypoint.travel_ticks);
        ticks -= waypoint.travel_ticks + waypoint.pause_ticks;
        if (ticks <= 0) return to;
        from = to;
        if (next < platform->waypoint_count) continue;
        if (!platform->loops_to) return to;
        next = platform->loops_to - 1;
    }
}

void reset_platforms(void) {
    for (int i = 0; i < map.platform_count; i++) {
        platforms[i].running = map.platforms[i].starts_with_level;
        platforms[i].clock = -options.platform_lag;
        platforms[i].corner = corner_at(map.platforms[i].waypoints[0]);
    }
}

void start_platform(int platform) { platforms[platform].running = true; }

void move_platforms(void) {
    for (int i = 0; i < map.platform_count; i++) {
        if (platforms[i].running) platforms[i].clock++;
        Point from = platforms[i].corner;
        Point to = platforms[i].clock > 0 ? timetable(&map.platforms[i], platforms[i].clock) : from;
        platforms[i].shift = (Point){to.x - from.x, to.y - from.y, to.z - from.z};
        platforms[i].corner = to;
    }
}

Point platform_shift(int platform) { return platforms[platform].shift; }

static bool spans_meet(int cube, int side, int block) { return cube < block + BLOCK && block < cube + side; }

int platform_in(Point corner, int side) {
    for (int i = 0; i < map.platform_count; i++) {
        Point block = platforms[i].corner;
        if (spans_meet(corner.x, side, block.x) && spans_meet(corner.y, side, block.y) &&
            spans_meet(corner.z, side, block.z))
            return i;
    }
    return NO_PLATFORM;
}

bool is_solid(Point corner, int side) {
    Point first = block_of(corner);
    Point last = block_of((Point){corner.x + side - 1, corner.y + side - 1, corner.z + side - 1});
    for (int z = first.z; z <= last.z; z++)
        for (int y = first.y; y <= last.y; y++)
            for (int x = first.x; x <= last.x; x++)
                if (has_block((Point){x, y, z})) return true;
    return platform_in(corner, side) != NO_PLATFORM;
}
