/* The jobs that wait in a queue, oldest first. It grows, and shrinks when it runs empty. */
#pragma once

#include <arpool/detail/compiler.h>

#include <stdlib.h>

typedef struct {
    void (*run)(void *), (*destroy)(void *);
    void *context;
} job;

typedef struct {
    job *jobs;
    size_t first, length, capacity; /* the capacity is a power of two */
} job_ring;

static inline job *ring_at(const job_ring *ring, size_t index) {
    return &ring->jobs[(ring->first + index) & (ring->capacity - 1)];
}

static inline ARPOOL_COLD void ring_grow(job_ring *ring) {
    enum { FIRST_CAPACITY = 64 };
    size_t capacity = ring->capacity ? 2 * ring->capacity : FIRST_CAPACITY;
    job *jobs = reallocarray(NULL, capacity, sizeof *jobs);
    if (!jobs)
        arpool_fatal("out of memory for a queue of %zu jobs", ring->length);
    for (size_t i = 0; i < ring->length; i++)
        jobs[i] = *ring_at(ring, i);
    free(ring->jobs);
    *ring = (job_ring){jobs, 0, ring->length, capacity};
}

static inline void ring_add(job_ring *ring, job added) {
    if (ring->length == ring->capacity)
        ring_grow(ring);
    *ring_at(ring, ring->length++) = added;
}

static inline size_t ring_take(job_ring *ring, job *taken, size_t most) {
    enum { KEPT_CAPACITY = 16384 };
    size_t count = ring->length < most ? ring->length : most;
    for (size_t i = 0; i < count; i++)
        taken[i] = *ring_at(ring, i);
    ring->first += count;
    ring->length -= count;
    if (!ring->length && ring->capacity > KEPT_CAPACITY) {
        free(ring->jobs);
        *ring = (job_ring){0};
    }
    return count;
}
