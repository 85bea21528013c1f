/* The log of what each tick showed. */
#pragma once
#include "faults.h"
#include "layout.h"

typedef struct {
    Scene scene;
    bool rolling, other_rolling, stalled;
    Injected injected;
    Garbage garbage;
    int64_t written_ns;
} Tick;

void open_log(void);
void log_tick(const Tick *tick, bool hidden);
