/* A trace for each process that uses pools, of which one is kept: the program's, or else, as with a
 * wrapper script, that of its busiest descendant. The best so far has the output's name, so that a
 * kill leaves it there. */
#pragma once

#include "harness/trace/record/translate.h"

typedef struct {
    pid_t process;
    char *program;
    char *path; /* of its file, while another is the best */
    FILE *file;
    translator *translator;
    unsigned rings; /* that are still being read */
} recording;

typedef struct {
    const char *out;
    pid_t program;
    GPtrArray *all;
    recording *best;
    bool saw_pools;
    int error; /* the first in writing a file */
    unsigned left_out;
    uint64_t left_out_events;
} recordings;

/* Creates the output. Refuses one that exists, or cannot be made. */
recordings recordings_new(const char *out);

/* That of the ring's process, which may be new. Null if its file cannot be made. */
recording *recordings_find(recordings *self, const spool_ring *ring);

/* Notes the process's CPU time: what it says itself, or more if its clock can still be read. */
void recording_note_cpu_time(recording *self, uint64_t nanoseconds);

/* Writes out all events so far, chooses the best, and drops the others that have ended. */
void recordings_flush(recordings *self);

typedef struct {
    uint64_t events, autoreleases, threads, bytes;
} recording_totals;

/* Completes the best and drops the rest, saying what was left out. Without an autorelease, no file
 * remains. */
recording_totals recordings_finish(recordings *self);
