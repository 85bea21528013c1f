/* The log of what each tick showed. */
#pragma once
#include "actor.h"
#include "events.h"
#include "faults.h"

typedef struct {
    Scene scene;
    Actor player, darkcube; /* copies: their cubes are to be read from `scene` */
    bool stalled;
    Injected injected;
    Garbage garbage;
    Events events;
    int64_t written_ns;
} Tick;

void open_log(void);
void log_tick(const Tick *tick, bool hidden);
