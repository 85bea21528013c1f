/* Copies a scene to where readers see it, one word at a time. */
#pragma once
#include <stdbool.h>

#include "layout.h"

/* Returns the wall-clock time of the last write. */
int64_t write_burst(const Scene *scene, bool stalls);
