/* Values from the command line or a suite. `origin` is "--threads" or "my.suite:7: threads", and
 * starts the message when a value is refused. */
#pragma once

#include <glib.h>

#define LIST_SEPARATORS ",; \t"

/* The items, trimmed. Refuses an empty list. */
GStrv list_split(const char *list, const char *separators, const char *origin);

/* A whole number, which may end in k or M. */
long whole_number(const char *text, long least, long most, const char *origin);

/* With a decimal point or comma. */
double seconds_value(const char *text, double least, double most, const char *origin);

/* Distinct whole numbers, as an array of long. */
GArray *number_list(const char *list, long least, long most, const char *origin);

/* Bit i is set if the list has known[i]. `known` is null-terminated. */
unsigned keyword_set(const char *list, const char *kind, const char *const *known,
                     const char *origin);

/* The sorted names of a folder's files that end in `suffix`, without it. */
GStrv names_in_folder(const char *folder, const char *suffix);
