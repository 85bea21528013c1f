#include "script.h"

#include <stdlib.h>
#include <string.h>

#include "free.h"
#include "layout.h"
#include "options.h"
#include "system.h"

enum { TAKES_NO_AMOUNT = -1, SET_BY_A_SWITCH = -2, USUAL_THROW_BLOCKS = 3 };

static const struct {
    const char *name;
    Verb verb;
    int usual_amount, lowest_amount;
} VOCABULARY[] = {
    {"roll", DO_ROLL, 1, 1},
    {"climb", DO_CLIMB, 1, 1},
    {"press", DO_PRESS, 1, 1},
    {"tap", DO_TAP, 2, 1},
    {"hang", DO_HANG, 15, 1},
    {"edge", DO_EDGE, 12, 1},
    {"rollback", DO_ROLLBACK, 1, TAKES_NO_AMOUNT},
    {"reverse", DO_REVERSE, 1, TAKES_NO_AMOUNT},
    {"stop", DO_STOP, 1, 1},
    {"coast", DO_COAST, 1, TAKES_NO_AMOUNT},
    {"wait", DO_WAIT, 600, 1},
    {"fall", DO_FALL, 1, 1},
    {"shrink", DO_SHRINK, SET_BY_A_SWITCH, 1},
    {"grow", DO_GROW, SET_BY_A_SWITCH, 1},
    {"throw", DO_THROW, SET_BY_A_SWITCH, 1},
    {"free", DO_FREE, 1800, 1},
    {"ne", DO_HEAD, NORTH_EAST, TAKES_NO_AMOUNT},
    {"sw", DO_HEAD, SOUTH_WEST, TAKES_NO_AMOUNT},
    {"nw", DO_HEAD, NORTH_WEST, TAKES_NO_AMOUNT},
    {"se", DO_HEAD, SOUTH_EAST, TAKES_NO_AMOUNT},
    {"turn", DO_TURN, 0, TAKES_NO_AMOUNT},
    {"back", DO_BACK, 0, TAKES_NO_AMOUNT},
    {"overlap", DO_OVERLAP, 2, 1},
    {"block", DO_BLOCK, 0, TAKES_NO_AMOUNT},
    {"wall", DO_WALL, 0, TAKES_NO_AMOUNT},
    {"loop", DO_LOOP, 0, TAKES_NO_AMOUNT},
    {"prism", DO_PRISM, 0, 0},
    {"checkpoint", DO_CHECKPOINT, 0, TAKES_NO_AMOUNT},
    {"pause", DO_PAUSE, 10, 1},
    {"die", DO_DIE, 0, TAKES_NO_AMOUNT},
    {"last-checkpoint", DO_LAST_CHECKPOINT, 0, TAKES_NO_AMOUNT},
    {"retry", DO_RETRY, 0, TAKES_NO_AMOUNT},
    {"clear", DO_CLEAR, 12, 1},
    {"menu", DO_MENU, 10, 1},
    {"credits", DO_CREDITS, 2, 1},
    {"level", DO_LEVEL, 309, 0},
};

static bool uses_speed(Verb verb) { return verb <= DO_REVERSE || verb == DO_FALL || verb == DO_DIE; }
static bool takes_no_tick(Verb verb) { return verb >= DO_HEAD && verb <= DO_PAUSE; }
bool other_cube_can(Verb verb) { return verb <= DO_LOOP && verb != DO_EDGE && verb != DO_WAIT; }

/* These say what the cube meets, which on a map is for the map to say. */
static bool stands_in_for_a_map(Verb verb) {
    static const Verb VERBS[] = {
        DO_CLIMB, DO_HANG, DO_EDGE, DO_ROLLBACK, DO_REVERSE, DO_FALL, DO_SHRINK, DO_GROW, DO_THROW,
        DO_BLOCK, DO_WALL, DO_PRISM, DO_CHECKPOINT, DO_DIE, DO_CLEAR, DO_CREDITS, DO_LEVEL,
    };
    for (int i = 0; i < COUNT_OF(VERBS); i++)
        if (verb == VERBS[i]) return true;
    return false;
}

static int amount_from_switch(Verb verb) {
    if (verb != DO_THROW) return options.resize_ticks;
    return options.throw_blocks ? options.throw_blocks : USUAL_THROW_BLOCKS;
}

static Word parse_word(const char *text) {
    size_t name_length = strcspn(text, ":");
    for (int i = 0; i < COUNT_OF(VOCABULARY); i++) {
        const char *name = VOCABULARY[i].name;
        if (strlen(name) != name_length || strncmp(name, text, name_length) != 0) continue;

        Word word = {VOCABULARY[i].verb, VOCABULARY[i].usual_amount, VOCABULARY[i].usual_amount};
        if (word.least == SET_BY_A_SWITCH) word.least = word.most = amount_from_switch(word.verb);
        if (word.verb == DO_TURN) word.most = 1; /* either side */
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

Words parse_words(const char *text) {
    Words parsed = {.words = calloc(strlen(text) + 1, sizeof(Word))};
    char *copy = strcpy(malloc(strlen(text) + 1), text);
    for (char *token = strtok(copy, " \t\r\n"); token; token = strtok(NULL, " \t\r\n"))
        parsed.words[parsed.count++] = parse_word(token);
    free(copy);
    return parsed;
}

Script parse_script(const char *text, bool for_other_cube) {
    Script script = {
        .route = parse_words(text),
        .for_other_cube = for_other_cube,
        .chance = options.seed,
        .free_chance = 2u * options.seed + for_other_cube,
    };
    bool takes_time = false;
    for (int i = 0; i < script.route.count; i++) {
        Verb verb = script.route.words[i].verb;
        if (for_other_cube && !other_cube_can(verb)) fail("the darkcube cannot do all of this", text);
        if (options.has_map && !for_other_cube && stands_in_for_a_map(verb))
            fail("on a map a script can only use the keys", text);
        if (!options.has_map && verb == DO_WAIT) fail("there is nothing to wait for without a map", text);
        if (verb == DO_LOOP && !takes_time) fail("nothing to repeat in the script", text);
        takes_time |= !takes_no_tick(verb);
        script.has_free_play |= verb == DO_FREE;
    }
    return script;
}

void restart_script(Script *script) {
    script->route.next = script->free_ticks = 0;
    script->phrase = (Words){0};
}

static Command take_command(Words *words, uint32_t *chance) {
    if (words->words[words->next].verb == DO_LOOP) words->next = 0;
    Word word = words->words[words->next++];
    return (Command){.verb = word.verb, .amount = random_between(chance, word.least, word.most)};
}

bool next_command(Script *script, Command *command) {
    for (;;) {
        if (script->phrase.next < script->phrase.count) {
            *command = take_command(&script->phrase, &script->free_chance);
            if (!script->for_other_cube || other_cube_can(command->verb)) return true;
        } else if (script->free_ticks > 0) {
            script->phrase = choose_phrase(&script->free_chance, script->height);
        } else if (script->route.next < script->route.count) {
            *command = take_command(&script->route, &script->chance);
            if (command->verb != DO_FREE) return true;
            script->free_ticks = command->amount;
        } else {
            return false;
        }
    }
}

bool keeps_moving(const Script *script) {
    Script ahead = *script;
    for (Command command; next_command(&ahead, &command);)
        if (!takes_no_tick(command.verb)) return uses_speed(command.verb);
    return false;
}
