/* Moves a sample's data to where its round's layout says. A layout of 0 moves nothing. */
#pragma once

#include <glib.h>

/* For threads started from now on: how far their stacks and thread-local storage move. */
static inline size_t scatter_thread_offset(guint32 layout) {
    return 64 * (size_t)(layout >> 9 & 63);
}

/* For a thread's own frames, within a cache line too. */
static inline size_t scatter_stack_offset(guint32 layout) {
    return 16 * (size_t)(layout >> 15 & 255);
}

/* Takes blocks of many sizes from the calling thread's heap, so that later ones lie elsewhere. */
GPtrArray *scatter_heap(guint32 layout);
