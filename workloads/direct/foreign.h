/* A runtime's own plain count, kept in the word that the proof of work reads. */
#pragma once

#include "workloads/direct/direct.h"

static inline void foreign_release(void *object) {
    if (ARPOOL_UNLIKELY(((arpool_object *)object)->refs-- == 0))
        free(object);
}
