/* How far a run has come, on standard error: one line that is rewritten on a terminal, and a line
 * now and then in a log. */
#pragma once

#include <stddef.h>

typedef struct {
    double started, shown;
    double seconds_left;
    size_t samples;
} progress;

/* Does nothing if it was shown a moment ago. */
void progress_show(progress *self, const char *label);

/* Makes way for a message. */
void progress_clear(void);
