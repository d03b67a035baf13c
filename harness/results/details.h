/* The JSON file beside a results file: machine, build, command, warnings and what was left out. */
#pragma once

#include <jansson.h>

/* X.json for X.csv. Free it. */
char *details_path(const char *results_path);

/* Null if there is none. One that cannot be read is said and skipped: the CSV stands alone. */
json_t *details_read(const char *results_path);

/* The member's text; empty if it is missing or not text. */
const char *details_text(const json_t *object, const char *key);
