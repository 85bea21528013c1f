#include "events.h"

#include <stdio.h>
#include <string.h>

static Events noted;

void note_event(const char *name) {
    size_t used = strlen(noted.words);
    snprintf(noted.words + used, sizeof noted.words - used, used ? " %s" : "%s", name);
}

void note_numbered_event(const char *name, int number) {
    char word[32];
    snprintf(word, sizeof word, "%s:%d", name, number);
    note_event(word);
}

Events take_events(void) {
    Events taken = noted;
    noted = (Events){0};
    return taken;
}
