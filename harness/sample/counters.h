/* Hardware counters for the calling thread and those it starts, where the kernel grants them. */
#pragma once

enum { COUNTERS = 4 };

/* The results' columns for them. */
extern const char *const counter_names[COUNTERS];

typedef struct {
    int descriptors[COUNTERS];
} counter_set;

counter_set counters_open(void);
void counters_start(const counter_set *set);

/* Closes them. A counter that was refused, or had to share its register, reads NAN. */
void counters_finish(counter_set *set, double values[COUNTERS]);
