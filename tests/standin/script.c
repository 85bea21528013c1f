#include "script.h"

#include <stdlib.h>
#include <string.h>

#include "layout.h"
#include "options.h"
#include "system.h"

enum { TAKES_NO_AMOUNT = -1 };

static const struct {
    const char *name;
    Verb verb;
    int usual_amount, lowest_amount;
} VOCABULARY[] = {
    {"roll", DO_ROLL, 1, 1},
    {"climb", DO_CLIMB, 1, 1},
    {"edge", DO_EDGE, 12, 1},
    {"rollback", DO_ROLLBACK, 1, TAKES_NO_AMOUNT},
    {"reverse", DO_REVERSE, 1, TAKES_NO_AMOUNT},
    {"stop", DO_STOP, 1, 1},
    {"fall", DO_FALL, 1, 1},
    {"shrink", DO_SHRINK, 8, 1},
    {"grow", DO_GROW, 8, 1},
    {"ne", DO_TURN, NORTH_EAST, TAKES_NO_AMOUNT},
    {"sw", DO_TURN, SOUTH_WEST, TAKES_NO_AMOUNT},
    {"nw", DO_TURN, NORTH_WEST, TAKES_NO_AMOUNT},
    {"se", DO_TURN, SOUTH_EAST, TAKES_NO_AMOUNT},
    {"loop", DO_LOOP, 0, TAKES_NO_AMOUNT},
    {"prism", DO_PRISM, 0, 0},
    {"checkpoint", DO_CHECKPOINT, 0, TAKES_NO_AMOUNT},
    {"pause", DO_PAUSE, 10, 1},
    {"die", DO_DIE, 0, TAKES_NO_AMOUNT},
    {"retry", DO_RETRY, 0, TAKES_NO_AMOUNT},
    {"clear", DO_CLEAR, 12, 1},
    {"menu", DO_MENU, 10, 1},
    {"level", DO_LEVEL, 309, 0},
};

static bool holds_a_key(Verb verb) { return verb <= DO_REVERSE; }
static bool takes_no_tick(Verb verb) { return verb >= DO_TURN && verb <= DO_PAUSE; }
static bool other_cube_can(Verb verb) { return verb <= DO_LOOP && verb != DO_EDGE; }

static Word parse_word(const char *text) {
    size_t name_length = strcspn(text, ":");
    for (int i = 0; i < COUNT_OF(VOCABULARY); i++) {
        const char *name = VOCABULARY[i].name;
        if (strlen(name) != name_length || strncmp(name, text, name_length) != 0) continue;

        Word word = {VOCABULARY[i].verb, VOCABULARY[i].usual_amount, VOCABULARY[i].usual_amount};
        if (!text[name_length]) return word;
        char *end;
        word.least = word.most = strtol(text + name_length + 1, &end, 10);
        if (*end == '-') word.most = strtol(end + 1, &end, 10);
        int lowest = VOCABULARY[i].lowest_amount;
        if (*end || lowest == TAKES_NO_AMOUNT || word.least < lowest || word.most < word.least)
            fail("bad amount in the script", text);
        return word;
    }
    fail("unknown word in the script", text);
}

Script parse_script(const char *text, bool for_other_cube) {
    Script script = {.words = calloc(strlen(text) + 1, sizeof(Word)), .chance = options.seed};
    char *copy = strcpy(malloc(strlen(text) + 1), text);
    bool takes_time = false;
    for (char *token = strtok(copy, " \t\r\n"); token; token = strtok(NULL, " \t\r\n")) {
        Word word = parse_word(token);
        if (for_other_cube && !other_cube_can(word.verb)) fail("the darkcube cannot do this", token);
        if (word.verb == DO_LOOP && !takes_time) fail("nothing to repeat in the script", text);
        takes_time |= !takes_no_tick(word.verb);
        script.words[script.count++] = word;
    }
    free(copy);
    return script;
}

static const Word *take_word(Script *script) {
    if (script->next == script->count) return NULL;
    if (script->words[script->next].verb == DO_LOOP) script->next = 0;
    return &script->words[script->next++];
}

bool next_command(Script *script, Command *command) {
    const Word *word = take_word(script);
    if (!word) return false;
    *command = (Command){word->verb, random_between(&script->chance, word->least, word->most)};
    return true;
}

bool keeps_moving(const Script *script) {
    Script ahead = *script;
    for (const Word *word; (word = take_word(&ahead));)
        if (!takes_no_tick(word->verb)) return holds_a_key(word->verb);
    return false;
}
