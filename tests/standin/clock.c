#include "system.h"

#include <windows.h>

/* winmm offers the same, but loads user32, for which Wine starts a desktop. */
LONG NTAPI NtSetTimerResolution(ULONG wanted, BOOLEAN set, ULONG *granted);
LONG NTAPI NtDelayExecution(BOOLEAN alertable, LARGE_INTEGER *interval);

enum { NS_PER_WINDOWS_UNIT = 100 };
static const int64_t UNIX_EPOCH_IN_WINDOWS_UNITS = 116444736000000000;

int64_t steady_ns(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return count.QuadPart / rate.QuadPart * SECOND + count.QuadPart % rate.QuadPart * SECOND / rate.QuadPart;
}

int64_t wall_ns(void) {
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    int64_t units = (int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime;
    return (units - UNIX_EPOCH_IN_WINDOWS_UNITS) * NS_PER_WINDOWS_UNIT;
}

void sleep_until(int64_t deadline_ns) {
    static ULONG resolution;
    if (!resolution) NtSetTimerResolution(MILLISECOND / NS_PER_WINDOWS_UNIT, TRUE, &resolution);
    for (int64_t left; (left = deadline_ns - steady_ns()) > 0;) {
        LARGE_INTEGER relative = {.QuadPart = -(left / NS_PER_WINDOWS_UNIT + 1)};
        NtDelayExecution(FALSE, &relative);
    }
}

void sleep_for(int64_t duration_ns) { sleep_until(steady_ns() + duration_ns); }

void spin_until(int64_t deadline_ns) {
    while (steady_ns() < deadline_ns) YieldProcessor();
}
