/* What `run` ends with. */
#pragma once

/* Reads the null-terminated CSV files, and the JSON beside each, and prints the tables of `compare`
 * on standard output. `baseline` is null, "NAME" or "NAME/BINDING". */
void print_summary(const char *const *paths, const char *baseline);
