/* Counts of events in the whole process: the kernel's, and the CPU's where it grants them. */
#pragma once

enum { COUNTER_INSTRUCTIONS = 1, HARDWARE_COUNTERS = 4, COUNTERS = HARDWARE_COUNTERS + 2 };

/* The results' columns for them. */
extern const char *const counter_names[COUNTERS];

typedef struct {
    int descriptors[HARDWARE_COUNTERS];
    long page_faults, context_switches;
} counter_set;

/* They start paused, and cover the threads that start from now on, however many. */
counter_set counters_open(void);
void counters_resume(counter_set *set);
void counters_pause(counter_set *set);

/* A counter that was refused, or had to share its register, reads NAN. */
void counters_close(counter_set *set, double values[COUNTERS]);
