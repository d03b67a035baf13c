#include "harness/run/progress.h"

#include "harness/plan/plan.h"

#include <unistd.h>

enum { LABEL_ON_ONE_LINE = 36 };

void progress_expect(progress *self, double guessed_seconds) {
    self->samples++;
    self->guessed += guessed_seconds;
}

static void show(progress *self, double seconds_left, const char *label) {
    g_autofree char *left = duration_text(seconds_left);
    progress_clear();
    fprintf(stderr, "%3zu%%  %zu of %zu samples, %s left  %.*s%s", 100 * self->done / self->samples,
            self->done, self->samples, left, isatty(STDERR_FILENO) ? LABEL_ON_ONE_LINE : INT_MAX,
            label, isatty(STDERR_FILENO) ? "" : "\n");
    self->shown = seconds_now();
}

void progress_start(progress *self) {
    self->started = seconds_now();
    if (self->samples)
        show(self, self->guessed, "");
}

void progress_advance(progress *self, double guessed_seconds, const char *label) {
    self->done++;
    self->guessed_done += guessed_seconds;
    double now = seconds_now(), pace = (now - self->started) / self->guessed_done;
    if (now - self->shown >= (isatty(STDERR_FILENO) ? 0.25 : 10))
        show(self, (self->guessed - self->guessed_done) * pace, label);
}

void progress_clear(void) {
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}
