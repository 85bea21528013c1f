/* What the map did in a tick, as words for the log. */
#pragma once

typedef struct {
    char words[128];
} Events;

void note_event(const char *name);
void note_numbered_event(const char *name, int number);

/* Returns those noted since the last call. */
Events take_events(void);
