/* The counters that a workload reports of its own: an object of names and values. */
#pragma once

#include <jansson.h>

/* Sets one thread's value. */
void reported_set(json_t *own, const char *name, double value);

/* Adds a thread's values to the team's. */
void reported_merge(json_t *all, json_t *own);

/* "name=value name=value", with the mean of the threads that reported each. Free it. */
char *reported_text(json_t *all);
