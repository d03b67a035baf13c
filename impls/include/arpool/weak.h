/* Weak references. Any thread may load or store one at any time, without a lock. */
#pragma once

#include <arpool/object.h>

/* Zero is a null reference. It may be moved with memcpy while no other thread is using it. */
typedef struct {
    uintptr_t word;
} arpool_weak;

/* The caller must hold `object`. Store null before the reference itself goes away: a dead object's
 * memory is freed only when each weak reference to it has been overwritten or has loaded null. */
ARPOOL_API void arpool_weak_store(arpool_weak *weak, void *object);

/* The object, retained, or null once it has started to die. */
ARPOOL_API void *arpool_weak_load(arpool_weak *weak);
