/* Why a pool or a binding has no rows somewhere. A list of omissions is a GArray. */
#pragma once

#include "harness/model/setup.h"

typedef struct {
    setup where; /* an axis that has no value stands for all */
    const char *reason;
    bool broke_rule;
} omission;

GArray *omissions_new(void);

/* Adds it, unless the list has it. Copies the reason. */
void omissions_add(GArray *list, omission added);

json_t *omissions_to_json(const GArray *list);
void omissions_add_json(GArray *list, const json_t *array);

/* A line for each contender and reason, such as "apr/inline on cold, fill: too slow". It names no
 * place for which `is_shown`, if given, is true. Free the lines. */
GStrv omissions_describe(const GArray *list, bool (*is_shown)(const omission *, const void *),
                         const void *data);
