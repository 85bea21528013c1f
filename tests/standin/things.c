#include "things.h"

#include <stdlib.h>

#include "events.h"
#include "options.h"
#include "pose.h"
#include "space.h"
#include "terrain.h"

typedef struct {
    bool is_collected[MOST_OF_A_KIND];
} Prisms;

static Prisms prisms, prisms_at_checkpoint;
static bool is_pressed[MOST_OF_A_KIND];

void reset_things(void) {
    prisms = prisms_at_checkpoint = (Prisms){0};
    for (int i = 0; i < map.button_count; i++) is_pressed[i] = false;
}

void restore_prisms(void) { prisms = prisms_at_checkpoint; }

Point respawn_place(const World *world) {
    if (world->checkpoint == NO_CHECKPOINT) return corner_of(map.spawn);
    const Checkpoint *checkpoint = &map.checkpoints[world->checkpoint];
    return corner_of((Point){checkpoint->place.x, checkpoint->place.y, checkpoint->respawn_z});
}

static bool touch_prism(Point here) {
    for (int i = 0; i < map.prism_count; i++) {
        if (prisms.is_collected[i] || !same_point(here, map.prisms[i])) continue;
        prisms.is_collected[i] = true;
        note_numbered_event("prism", i);
        return true;
    }
    return false;
}

static bool covers(const Checkpoint *checkpoint, Point here) {
    return here.z == checkpoint->place.z && abs(here.x - checkpoint->place.x) <= checkpoint->radius_x &&
           abs(here.y - checkpoint->place.y) <= checkpoint->radius_y;
}

static bool touch_checkpoint(Point here, World *world) {
    for (int i = world->checkpoint + 1; i < map.checkpoint_count; i++) {
        if (!covers(&map.checkpoints[i], here)) continue;
        world->checkpoint = i;
        prisms_at_checkpoint = prisms;
        note_numbered_event("checkpoint", i);
        return true;
    }
    return false;
}

static void touch_buttons(Point here) {
    for (int i = 0; i < map.button_count; i++) {
        if (is_pressed[i] || !same_point(here, map.buttons[i].place)) continue;
        is_pressed[i] = true;
        start_platform(map.buttons[i].platform);
        note_numbered_event("button", i);
    }
}

static void touch_resizers(Point here, int size) {
    for (int i = 0; i < map.resizer_count; i++) {
        int new_size = map.resizers[i].grows ? NORMAL_SIZE : MINI_SIZE;
        if (new_size != size && same_point(here, map.resizers[i].place)) start_resizing(new_size);
    }
}

static void fire_bumpers(Point here, int timer) {
    for (int i = 0; i < map.bumper_count; i++) {
        const Bumper *bumper = &map.bumpers[i];
        bool fires = timer >= bumper->delay && (timer - bumper->delay) % bumper->rate == 0;
        Point in_front = moved(bumper->place, heading_of(bumper->direction), 1, 0);
        if (fires && same_point(here, in_front)) start_throw(bumper->direction);
    }
}

Touched touch_things(Body *body, World *world) {
    Touched touched = {0};
    Point here = block_under_centre(body);
    if (options.throw_blocks && (body->in_step || is_settled(body))) fire_bumpers(here, world->timer);
    if (!is_settled(body)) return touched;

    touched.prism = touch_prism(here);
    touched.checkpoint = touch_checkpoint(here, world);
    touch_buttons(here);
    touch_resizers(here, body->cube->size);
    body->at_exit = same_point(here, map.exit);
    if (body->at_exit) note_event("exit");
    return touched;
}
