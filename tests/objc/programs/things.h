/* Objects that count themselves, for programs with and without ARC. */
#pragma once

#include "expect.h"

#include <arpool/objc.h>

#define OUT_OF_LINE static __attribute__((noinline, unused))

typedef int (^action)(void);

typedef struct {
    arpool_object base;
    action held;
} thing;

/* Not static: clang 14 assumes that a release or a pop cannot change such a variable. */
int alive;

static void thing_dealloc(void *self) {
#if __has_feature(objc_arc)
    ((thing *)self)->held = NULL;
#else
    objc_release(((thing *)self)->held);
#endif
    alive--;
}

OUT_OF_LINE __attribute__((ns_returns_retained)) id new_thing(void) {
    static const arpool_class thing_class = {
        .name = "thing", .size = sizeof(thing), .dealloc = thing_dealloc};
    alive++;
    return arpool_new_id(&thing_class);
}

#if __has_feature(objc_arc)
#define ADDRESS(object) ((__bridge void *)(object))
#else
#define ADDRESS(object) ((void *)(object))
#endif

#define COUNT(object) arpool_retain_count(ADDRESS(object))
#define THING(object) ((thing *)ADDRESS(object))
