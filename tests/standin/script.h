/* The route language. README.md describes each word. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    /* what a cube does that begins with a key held */
    DO_ROLL, DO_CLIMB, DO_PRESS, DO_TAP, DO_HANG, DO_EDGE, DO_ROLLBACK, DO_REVERSE,
    /* what a cube does otherwise */
    DO_STOP, DO_COAST, DO_WAIT, DO_FALL, DO_SHRINK, DO_GROW, DO_THROW, DO_FREE,
    /* what takes no tick, and so does not end a movement */
    DO_HEAD, DO_TURN, DO_BACK, DO_OVERLAP, DO_BLOCK, DO_WALL, DO_LOOP, DO_PRISM, DO_CHECKPOINT, DO_PAUSE,
    /* the rest of the game */
    DO_DIE, DO_LAST_CHECKPOINT, DO_RETRY, DO_CLEAR, DO_MENU, DO_CREDITS, DO_LEVEL,
} Verb;

typedef struct {
    Verb verb;
    int amount;
    int ticks; /* of a fall that is not off a ledge */
} Command;

typedef struct {
    Verb verb;
    int least, most;
} Word;

typedef struct {
    Word *words;
    int count, next;
} Words;

/* A plain value, so that a copy can read ahead. */
typedef struct {
    Words route, phrase; /* `phrase` is the piece of free play in progress */
    bool for_other_cube, has_free_play;
    uint32_t chance, free_chance;
    /* The actor keeps these up to date: */
    int free_ticks; /* left to play */
    int height;     /* in blocks, so that free play drops no lower than the ground */
} Script;

Words parse_words(const char *text);
Script parse_script(const char *text, bool for_other_cube);
void restart_script(Script *script);
bool other_cube_can(Verb verb);

/* False at the end of the script. */
bool next_command(Script *script, Command *command);

/* Whether the cube rolls or falls on after the command in progress. */
bool keeps_moving(const Script *script);
