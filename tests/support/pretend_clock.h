/* Lets a program make time pass for the nursery, which keeps empty slabs that are needed again
 * soon. Include it in one file. */
#pragma once

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* The coarse clock stands still but for this, so a slow machine changes nothing. */
static long seconds_between_readings;

int clock_gettime(clockid_t clock, struct timespec *now) {
    static long seconds; /* atomic */
    if (clock != CLOCK_MONOTONIC_COARSE)
        return (int)syscall(SYS_clock_gettime, clock, now);
    *now = (struct timespec){
        .tv_sec = __atomic_add_fetch(&seconds, seconds_between_readings, __ATOMIC_RELAXED)};
    return 0;
}
