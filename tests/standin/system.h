/* Clocks, chance, files and failure. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <wchar.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define MILLISECOND INT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

/* These five are in clock.c, and need Windows. */
int64_t steady_ns(void);
int64_t wall_ns(void);
void sleep_until(int64_t deadline_ns);
void sleep_for(int64_t duration_ns);
void spin_until(int64_t deadline_ns);

/* Each user keeps a state of its own, so that a switch such as --stall never changes the route. */
uint32_t random_word(uint32_t *state);
int random_between(uint32_t *state, int low, int high);

FILE *create_file(const wchar_t *path, const char *switch_name);
bool file_exists(const wchar_t *path);

_Noreturn void fail(const char *problem, const char *subject);
