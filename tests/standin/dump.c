#include "dump.h"

#include <stdlib.h>

#include "options.h"
#include "system.h"

static FILE *file;
static int64_t frames;

static int64_t now_ns(void) { return frames * SECOND / options.hz; }

static void start(const Scene *scene) {
    file = create_file(options.dump, "--dump");
    const uint32_t sizes[] = {sizeof scene->ui,    sizeof scene->level, sizeof scene->keyboard,
                              sizeof scene->world, sizeof scene->cube,  sizeof scene->other_cube};
    fwrite(sizes, sizeof sizes, 1, file);
    open_log();
}

static void write_frame(const Scene *scene, bool is_tick) {
    const uint32_t header[] = {is_tick, now_ns() / MILLISECOND};
    fwrite(header, sizeof header, 1, file);
    fwrite(scene, sizeof *scene, 1, file);
}

static void show_tick(int number, Tick tick) {
    int every = options.skip_every;
    bool hidden = every && number >= every && number % every < options.skip_count;
    frames++;
    if (!hidden) write_frame(&tick.scene, true);
    tick.written_ns = now_ns();
    log_tick(&tick, hidden);
}

static void show_frame_without_tick(const Scene *scene) {
    frames++;
    write_frame(scene, false);
}

static void finish(void) {
    if (ferror(file) || fclose(file)) fail("cannot write the file", "--dump");
    exit(0);
}

const Output TO_FILE = {start, show_tick, show_frame_without_tick, finish};
