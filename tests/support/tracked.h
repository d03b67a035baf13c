/* For cmocka programs: objects that count themselves, and may run a function as they die. */
#pragma once

#include <arpool/object.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>

#include <cmocka.h>

typedef struct tracked {
    arpool_object base;
    void (*on_dealloc)(struct tracked *self);
} tracked;

static atomic_int tracked_alive;

static inline void tracked_dealloc(void *self) {
    if (((tracked *)self)->on_dealloc)
        ((tracked *)self)->on_dealloc(self);
    tracked_alive--;
}

static inline tracked *tracked_new(void (*on_dealloc)(tracked *)) {
    static const arpool_class tracked_class = {
        .name = "tracked", .size = sizeof(tracked), .dealloc = tracked_dealloc};
    tracked *object = arpool_new(&tracked_class);
    object->on_dealloc = on_dealloc;
    tracked_alive++;
    return object;
}
