#include "frames.h"

#include <stdlib.h>

#include "burst.h"
#include "heap.h"
#include "options.h"
#include "system.h"

enum { START_UP_MS = 200, LINGER_MS = 300 };

static int64_t period, next_due, in_view_until;

/* A tick that ended after the next frame was due. It is hidden only if that frame is a tick too. */
static Tick late_tick;
static bool catching_up;

static bool comes_round(int every, int number) { return every && number % every == 0; }

/* Whatever is not logged as hidden stays in memory for at least a third of a period. */
static void keep_in_view(void) { in_view_until = steady_ns() + period / 3; }

static void wait_for_frame(int64_t due) { sleep_until(due > in_view_until ? due : in_view_until); }

static void stop_catching_up(void) {
    if (!catching_up) return;
    catching_up = false;
    log_tick(&late_tick, false);
    keep_in_view();
}

static void start(const Scene *scene) {
    period = SECOND / options.hz;
    create_objects();
    open_log();
    sleep_for(START_UP_MS * MILLISECOND);
    write_burst(scene, false);
    link_objects();
    next_due = steady_ns() + period;
}

static void show_tick(int number, Tick tick) {
    int frames_late = comes_round(options.skip_every, number) ? options.skip_count : 0;
    if (catching_up)
        log_tick(&late_tick, true);
    else
        wait_for_frame(next_due + frames_late * period);

    if (comes_round(options.move_every, number)) move_objects();
    link_objects();
    if (tick.garbage == WILD_POINTER) scramble_a_pointer();
    tick.stalled = comes_round(options.stall_every, number);
    tick.written_ns = write_burst(&tick.scene, tick.stalled);

    next_due += period;
    catching_up = steady_ns() >= next_due;
    if (catching_up) {
        late_tick = tick;
    } else {
        keep_in_view();
        log_tick(&tick, false);
    }
}

static void show_frame_without_tick(const Scene *scene) {
    static bool unlinked;
    stop_catching_up();
    wait_for_frame(next_due);
    write_burst(scene, false);

    bool was_unlinked = unlinked;
    unlinked = options.move_every && scene->ui.screen == SCREEN_LOADING && scene->ui.animation % 8 < 4;
    if (unlinked)
        unlink_level_objects();
    else if (was_unlinked)
        move_objects();
    else
        link_objects();

    /* Time lost outside a level is not made up for. */
    next_due += period;
    if (next_due < steady_ns()) next_due = steady_ns() + period;
    keep_in_view();
}

static void finish(void) {
    stop_catching_up();
    do sleep_for(LINGER_MS * MILLISECOND);
    while (options.hold);
    exit(0);
}

const Output TO_MEMORY = {start, show_tick, show_frame_without_tick, finish};
