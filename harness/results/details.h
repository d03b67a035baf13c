/* The JSON file beside a results file: machine, build, command, warnings and what was left out. */
#pragma once

#include <jansson.h>

/* X.json for X.csv. Free it. */
char *details_path(const char *results_path);

/* In today's format. Null if there is none; one that cannot be read is said and skipped, because
 * the CSV stands alone. */
json_t *details_read(const char *results_path);

void details_write(const char *results_path, const json_t *details);
