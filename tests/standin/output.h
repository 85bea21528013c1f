/* Where the frames go. */
#pragma once
#include "truth.h"

typedef struct {
    void (*start)(const Scene *scene);
    void (*show_tick)(int number, Tick tick); /* `number` counts the ticks played, from 1 */
    void (*show_frame_without_tick)(const Scene *scene);
    void (*finish)(void); /* ends the program */
} Output;
