/* Counted strings, numbers, arrays and dictionaries, in the manner of Foundation: a constructor
 * autoreleases its result, and a container retains what it holds. */
#pragma once

#include "workloads/apps/document.h"
#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

typedef struct {
    workload_task *task;
    uint64_t made;
} value_maker;

typedef struct {
    fresh_object base;
    document_kind kind;
    long number; /* or a string's length, or a container's count of items */
} value_head;

typedef struct {
    value_head head;
    char bytes[];
} value_string;

/* A dictionary's items are its keys and values in turn. */
typedef struct {
    value_head head;
    long capacity;
    value_head **items;
} value_container;

static void value_container_dealloc(void *object) {
    value_container *self = object;
    fresh_dealloc(self);
    for (long i = 0; i < self->head.number; i++)
        arpool_release(self->items[i]);
    free(self->items);
}

static const arpool_class value_class = {"value", sizeof(value_head), .dealloc = fresh_dealloc},
                          value_container_class = {"container", sizeof(value_container),
                                                   .dealloc = value_container_dealloc};

ARPOOL_INLINE void *value_new(value_maker *maker, const arpool_class *cls, size_t size,
                              document_kind kind, long number) {
    workload_task *task = maker->task;
    value_head *value = bench_new_sized(task, cls, size, task->counting);
    value->base.deaths = &task->deaths;
    value->kind = kind;
    value->number = number;
    maker->made++;
    return bench_autorelease(task, value);
}

WORKLOAD_TIMED value_head *value_new_number(value_maker *maker, long number) {
    return value_new(maker, &value_class, sizeof(value_head), DOCUMENT_NUMBER, number);
}

/* For the caller to fill. */
WORKLOAD_TIMED value_string *value_new_string(value_maker *maker, long length) {
    return value_new(maker, &value_class, sizeof(value_string) + length, DOCUMENT_STRING, length);
}

static inline value_string *value_copy_text(value_maker *maker, const char *text, long length) {
    value_string *string = value_new_string(maker, length);
    memcpy(string->bytes, text, length);
    return string;
}

WORKLOAD_TIMED value_container *value_new_container(value_maker *maker, document_kind kind) {
    return value_new(maker, &value_container_class, sizeof(value_container), kind, 0);
}

WORKLOAD_TIMED void value_append(value_container *self, void *item) {
    if (self->head.number == self->capacity) {
        self->capacity = self->capacity ? 2 * self->capacity : 8;
        self->items = realloc(self->items, self->capacity * sizeof *self->items);
        workload_require(self->items, "out of memory");
    }
    self->items[self->head.number++] = arpool_retain(item);
}

/* Where the dictionary keeps the value of that key, which it must have. */
static inline value_head **value_slot(const value_container *self, const char *key) {
    long length = (long)strlen(key);
    for (long i = 0; i < self->head.number; i += 2) {
        const value_string *each = (value_string *)self->items[i];
        if (each->head.number == length && memcmp(each->bytes, key, length) == 0)
            return &self->items[i + 1];
    }
    workload_fail("a dictionary has lost the key '%s'", key);
}

static inline void *value_get(const value_container *self, const char *key) {
    return *value_slot(self, key);
}

static inline void value_replace(value_container *self, const char *key, void *value) {
    value_head **slot = value_slot(self, key), *old = *slot;
    *slot = arpool_retain(value);
    arpool_release(old);
}

static inline void value_remove(value_container *self, const char *key) {
    value_head **pair = value_slot(self, key) - 1;
    arpool_release(pair[0]);
    arpool_release(pair[1]);
    self->head.number -= 2;
    memmove(pair, pair + 2, (self->items + self->head.number - pair) * sizeof *pair);
}
