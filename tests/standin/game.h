/* Plays the script: screens, levels, prisms, checkpoints and timers. */
#pragma once
#include "output.h"
#include "script.h"

void play(const Output *output, Script player_script, Script dark_script);
