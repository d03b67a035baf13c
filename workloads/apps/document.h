/* The input of the json workload, parsed by Jansson, and the answer that Jansson gets. */
#pragma once

#include "workloads/workload.h"

typedef enum {
    DOCUMENT_STRING,
    DOCUMENT_NUMBER,
    DOCUMENT_ARRAY,
    DOCUMENT_DICTIONARY,
} document_kind;

/* A container is followed by its values, and a dictionary has a string before each. */
typedef struct {
    document_kind kind;
    long number; /* or a string's length, or how many values a container has */
    char *text;
} document_token;

typedef struct {
    document_token *tokens;
    size_t token_count;
    char *answer; /* the document after the edits, in compact form */
} document;

/* An array of seeded records. The edits drop each record whose "stock" is 0. In the others they
 * raise "price" by one, remove "stock", add "sale" to "tags", and add a "label": the name, a
 * space, and the city. */
ARPOOL_API document document_new(long records, uint64_t seed);
ARPOOL_API void document_free(document *self);
