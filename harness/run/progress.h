/* How far a run has come, on standard error: one line that is rewritten on a terminal, and a line
 * now and then in a log. */
#pragma once

#include <stddef.h>

typedef struct {
    size_t samples, done;
    double guessed, guessed_done; /* the plan's seconds, which the time taken so far corrects */
    double started, shown;
} progress;

void progress_expect(progress *self, double guessed_seconds);
void progress_start(progress *self);
void progress_advance(progress *self, double guessed_seconds, const char *label);

/* Makes way for a message. */
void progress_clear(void);
