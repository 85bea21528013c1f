/* When each frame is published: a fixed grid, with catch-up. */
#pragma once
#include "truth.h"

void start_frames(const Scene *scene);

/* `number` counts the ticks played, from 1. */
void show_tick(int number, Tick tick);
void show_frame_without_tick(const Scene *scene);

_Noreturn void finish_frames(void);
