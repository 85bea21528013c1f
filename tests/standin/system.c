#include "system.h"

#include <stdlib.h>
#include <unistd.h>

uint32_t random_word(uint32_t *state) {
    uint32_t word = *state += 0x9E3779B9u;
    word = (word ^ word >> 16) * 0x85EBCA6Bu;
    word = (word ^ word >> 13) * 0xC2B2AE35u;
    return word ^ word >> 16;
}

int random_between(uint32_t *state, int low, int high) {
    return low + (int)(random_word(state) % (uint32_t)(high - low + 1));
}

void fail(const char *problem, const char *subject) {
    fprintf(stderr, "stand-in: %s: %s\n", problem, subject);
    exit(2);
}

#ifdef _WIN32
static FILE *open_to_write(const wchar_t *path) { return _wfopen(path, L"wb"); }
bool file_exists(const wchar_t *path) { return _waccess(path, 0) == 0; }
#else
/* main() widened each byte of the path, and this undoes it. */
static const char *narrow(const wchar_t *path) {
    char *bytes = calloc(wcslen(path) + 1, 1);
    for (int i = 0; path[i]; i++) bytes[i] = (char)path[i];
    return bytes;
}
static FILE *open_to_write(const wchar_t *path) { return fopen(narrow(path), "wb"); }
bool file_exists(const wchar_t *path) { return access(narrow(path), F_OK) == 0; }
#endif

FILE *create_file(const wchar_t *path, const char *switch_name) {
    FILE *file = open_to_write(path);
    if (!file) fail("cannot write the file", switch_name);
    return file;
}
