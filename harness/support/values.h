/* Values from the command line or a suite. `origin` is "--threads" or "my.suite:7: threads", and
 * starts the message when a value is refused. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

#define LIST_SEPARATORS ",; \t"

/* The items, trimmed. Refuses an empty list. */
GStrv list_split(const char *list, const char *separators, const char *origin);

/* A whole number, which may end in k or M. */
long whole_number(const char *text, long min, long max, const char *origin);

/* With a decimal point or comma. */
double real_number(const char *text, double min, double max, const char *unit, const char *origin);

/* Bit i is set if the list has known[i]. `known` is null-terminated. */
unsigned keyword_set(const char *list, const char *kind, const char *const *known,
                     const char *origin);

/* Whether a name can stand as it is in options, suites and results. */
bool is_plain_name(const char *name);
#define PLAIN_NAME "1 to 100 lower-case letters, digits, - and _, and begin with a letter"

/* Appends `value` unless the array already holds that very pointer. */
void add_once(GPtrArray *values, const void *value);

/* An object's member: empty if it is no text, and 0 if it is no number. */
const char *member_text(const json_t *object, const char *key);
double member_number(const json_t *object, const char *key);

/* A file name or an argument, which need not be UTF-8, in JSON and back. Free the bytes. */
json_t *bytes_to_json(const char *bytes);
char *bytes_from_json(const json_t *text);
GStrv bytes_list_from_json(const json_t *array);
