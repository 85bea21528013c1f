/* A stand-in for edge.exe: the game's memory layout and rhythm, without the game. */
#include <stdlib.h>
#include <string.h>

#include "dump.h"
#include "frames.h"
#include "game.h"
#include "options.h"
#include "system.h"

static const char PLAYER_SCRIPT[] =
    "menu level:309 stop:2-5 "
    "se roll:2-3 prism:0-4 roll:2-3 ne roll:2-3 climb roll:2 checkpoint stop:3-8 "
    "se roll:2 prism:0-4 climb:2 roll:2 rollback stop:2-4 "
    "shrink ne roll:6 prism:0-3 roll:3 grow "
    "nw roll:2-4 pause roll:2 edge:8-14 roll:2 die stop:2-4 "
    "se roll:2-3 prism:0-4 roll:3-5 ne prism roll:3-4 checkpoint prism:0-4 roll:4-6 "
    "nw climb prism:0-4 roll:3-5 fall:2 sw roll:3-5 clear "

    "menu level:300 stop:2-5 "
    "se roll:6-9 climb:3 ne roll:4-6 reverse stop:2-4 prism roll:5-8 retry "
    "se roll:4-6 prism:0-4 roll:8-10 ne roll:9-12 checkpoint climb nw roll:6-8 stop:3-8 "
    "sw roll:4-6 prism:0-4 roll:3-5 se climb:2 prism:0-4 roll:4-6 clear "
    "loop";

static const char DARK_SCRIPT[] =
    "stop:15-25 se roll:6 climb ne roll:5 climb:2 roll:3 stop:4-9 shrink nw roll:9 grow "
    "roll:4 fall:3 sw roll:10 loop";

static const Output *chosen_output(void) {
    if (options.dump) return &TO_FILE;
#ifdef _WIN32
    return &TO_MEMORY;
#else
    fail("only the Windows build plays in real time, and this one needs a switch", "--dump");
#endif
}

int wmain(int count, wchar_t **arguments) {
    parse_options(count, arguments);
    play(chosen_output(), parse_script(options.script ? options.script : PLAYER_SCRIPT, false),
         parse_script(options.dark_script ? options.dark_script : DARK_SCRIPT, true));
    return 0;
}

#ifndef _WIN32
int main(int count, char **arguments) {
    wchar_t *wide[count];
    for (int i = 0; i < count; i++) {
        wide[i] = calloc(strlen(arguments[i]) + 1, sizeof(wchar_t));
        for (int at = 0; arguments[i][at]; at++) wide[i][at] = (unsigned char)arguments[i][at];
    }
    return wmain(count, wide);
}
#endif
