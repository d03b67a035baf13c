/* poolbench's side of the spool. */
#pragma once

#include "harness/trace/record/recordings.h"

typedef struct {
    spool *spool;
    int file;
    char *path; /* where other processes can open it, until poolbench ends */
    struct ring_reader {
        recording *into; /* null while the ring is not in use */
        uint64_t position;
    } readers[SPOOL_RINGS];
    uint32_t bell; /* as of the latest look at the rings */
    double flushed_at;
} collector;

collector collector_new(void);

/* Sleeps until there are calls to take or the bell is rung, but not for long. */
void collector_wait(collector *self);

/* Takes the calls that wait in the rings. Stops the recording if a file cannot be written. */
void collector_take(collector *self, recordings *traces);

/* Takes the last of them. Processes that still run do so unrecorded. */
void collector_finish(collector *self, recordings *traces);
