/* Free play: what a player might do next. */
#pragma once
#include "script.h"

Words choose_phrase(uint32_t *chance, int height);
