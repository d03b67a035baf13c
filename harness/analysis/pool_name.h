/* The parts of a contender's name, such as "dedup:look-back=1@old". */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef struct {
    char *pool;
    json_t *settings;  /* an object, like a workload's parameters */
    const char *build; /* within the name that was split; empty if it has none */
} pool_name;

pool_name pool_name_split(const char *name);
void pool_name_clear(pool_name *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pool_name, pool_name_clear)

/* The name again, less one setting. Free it. */
char *pool_name_without(const pool_name *self, const char *setting);

/* The number that a parameter or setting holds, or NAN. */
double value_as_number(const json_t *value);
