/* When each frame is published: a fixed grid, with catch-up. */
#pragma once
#include "output.h"

extern const Output TO_MEMORY;
