/* The route language. README.md describes each word. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    /* what a cube does with a key held */
    DO_ROLL, DO_CLIMB, DO_EDGE, DO_ROLLBACK, DO_REVERSE,
    /* what a cube does otherwise */
    DO_STOP, DO_FALL, DO_SHRINK, DO_GROW,
    /* what takes no tick, and so does not end a movement */
    DO_TURN, DO_LOOP, DO_PRISM, DO_CHECKPOINT, DO_PAUSE,
    /* the rest of the game */
    DO_DIE, DO_RETRY, DO_CLEAR, DO_MENU, DO_LEVEL,
} Verb;

typedef struct {
    Verb verb;
    int amount;
} Command;

typedef struct {
    Verb verb;
    int least, most;
} Word;

typedef struct {
    Word *words;
    int count, next;
    uint32_t chance;
} Script;

Script parse_script(const char *text, bool for_other_cube);

/* False at the end of the script. */
bool next_command(Script *script, Command *command);

/* Whether the key stays down after the command in progress. */
bool keeps_moving(const Script *script);
