#include "free.h"

#include "options.h"
#include "system.h"

typedef struct {
    int weight, least_height;
    const char *text;
    Words words;
} Phrase;

#define PHRASE(how_often, height, script) {.weight = how_often, .least_height = height, .text = script}

/* Each phrase ends between steps, at full size. The weights are made up. */
static Phrase PHRASES[] = {
    /* Rolling, stopping and turning */
    PHRASE(12, 0, "roll:1-6"),
    PHRASE(2, 0, "roll:8-24"),
    PHRASE(10, 0, "roll:1-3 stop:1-12"),
    PHRASE(14, 0, "turn roll:1-3"),
    PHRASE(6, 0, "overlap:1-4 turn roll:1-3"),
    PHRASE(2, 0, "back roll:1-3"),
    /* Letting go, for good or for a moment */
    PHRASE(14, 0, "press:1-20 coast stop:1-8"),
    PHRASE(6, 0, "tap:1-7 stop:1-4 tap:1-7"),
    PHRASE(12, 0, "press:1-9 stop:1-4 roll:1-3"),
    PHRASE(3, 0, "press:1-4 stop:1-3 press:1-3 stop:1-3 press:1-3 stop:1-5 roll"),
    /* Another key in mid-step */
    PHRASE(14, 0, "press:1-12 turn roll:1-3"),
    PHRASE(6, 0, "press:1-12 overlap:1-4 turn roll:1-3"),
    PHRASE(6, 0, "press:2-10 stop:1-3 turn roll:1-3"),
    PHRASE(2, 0, "press:1-9 back roll:1-3"),
    /* Climbing */
    PHRASE(12, 0, "climb:1-3 roll:1-2"),
    PHRASE(3, 0, "turn climb"),
    PHRASE(5, 0, "block press:1-12 coast"),
    PHRASE(4, 0, "block press:4-8 coast"),
    PHRASE(4, 0, "block press:2-8 stop:1-6 climb"),
    PHRASE(4, 0, "block press:1-12 turn roll:1-2"),
    PHRASE(1, 0, "hang:3-25 stop:1-5 turn roll"),
    PHRASE(1, 0, "wall press:12-20 stop:1-6 press:2-8 stop:1-4 turn roll"),
    /* Ledges */
    PHRASE(10, 1, "roll:1-2 fall roll:1-3"),
    PHRASE(5, 2, "roll:1-2 fall:2 roll:1-3"),
    PHRASE(3, 3, "roll fall:3 roll:1-3"),
    PHRASE(3, 6, "roll fall:4-6 roll:1-3"),
    PHRASE(3, 2, "roll fall:1-2 turn roll:1-2"),
    PHRASE(3, 2, "roll fall:1-2 stop:1-6"),
    PHRASE(2, 2, "roll fall roll fall climb"),
    /* The minicube, whose climbs are not known */
    PHRASE(2, 0, "roll shrink roll:3-9 turn roll:3-6 press:1-6 stop:1-3 roll:2-6 stop:1-4 grow"),
    PHRASE(2, 1, "roll shrink tap:1-5 press:1-7 turn roll:2-5 fall prism:0-9 roll:3-9 grow"),
    /* The rest */
    PHRASE(22, 0, "prism:0-40"),
    PHRASE(2, 0, "prism:0-5 roll prism:0-5 roll:2"),
    PHRASE(4, 0, "roll checkpoint"),
    PHRASE(2, 0, "roll die stop:1-10"),
    PHRASE(1, 0, "press:1-8 pause:3-12 roll"),
    /* Only with --throw, so it stays last */
    PHRASE(6, 0, "roll stop:1-4 turn throw stop:1-6"),
};

/* On a map the player only presses keys, without looking. */
static Phrase MAP_PHRASES[] = {
    PHRASE(40, 0, "turn roll:1-4"),
    PHRASE(20, 0, "roll:1-6"),
    PHRASE(10, 0, "back roll:1-4"),
    PHRASE(10, 0, "overlap:1-4 turn roll:1-3"),
    PHRASE(16, 0, "turn roll:1-3 stop:1-12"),
    PHRASE(6, 0, "turn roll stop:20-50"),
    PHRASE(14, 0, "turn press:1-30 coast"),
    PHRASE(8, 0, "stop tap:1-7 stop:1-4 tap:1-7"),
    PHRASE(12, 0, "press:1-9 stop:1-4 roll:1-3"),
    PHRASE(14, 0, "press:1-12 turn roll:1-3"),
    PHRASE(1, 0, "press:1-8 pause:3-12 roll"),
    PHRASE(1, 0, "last-checkpoint"),
    PHRASE(1, 0, "retry"),
};

static Words choose_from(Phrase *phrases, int count, uint32_t *chance, int height) {
    int total = 0;
    for (int i = 0; i < count; i++) total += phrases[i].weight;
    for (;;) {
        Phrase *phrase = phrases;
        for (int pick = random_between(chance, 1, total); pick > phrase->weight; phrase++) pick -= phrase->weight;
        if (phrase->least_height && height < phrase->least_height) continue;
        if (!phrase->words.count) phrase->words = parse_words(phrase->text);
        return phrase->words;
    }
}

Words choose_phrase(uint32_t *chance, int height) {
    if (options.has_map) return choose_from(MAP_PHRASES, COUNT_OF(MAP_PHRASES), chance, height);
    int count = options.throw_blocks ? COUNT_OF(PHRASES) : COUNT_OF(PHRASES) - 1;
    return choose_from(PHRASES, count, chance, height);
}
