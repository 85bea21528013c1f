/* The offline mode: every frame goes to a file, with no waiting. README.md gives the format. */
#pragma once
#include "output.h"

extern const Output TO_FILE;
