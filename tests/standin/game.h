/* Plays the script: screens, levels, prisms, checkpoints and timers. */
#pragma once
#include "script.h"

_Noreturn void play(Script player_script, Script dark_script);
