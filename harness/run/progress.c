#include "harness/run/progress.h"

#include "harness/plan/plan.h"

#include <sys/ioctl.h>
#include <unistd.h>

/* Short of the last column, after which some terminals wrap. */
static void cut_to_terminal(char *line) {
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    int room = (size.ws_col ?: 80) - 1;
    for (; *line && (room -= 1 + g_unichar_iswide(g_utf8_get_char(line))) >= 0;)
        line = g_utf8_next_char(line);
    *line = '\0';
}

void progress_show(progress *self, const char *label) {
    bool is_terminal = isatty(STDERR_FILENO);
    double now = seconds_now(), spent = now - self->started;
    if (self->shown && now - self->shown < (is_terminal ? 0.25 : 10))
        return;
    self->shown = now;
    g_autofree char *left = duration_text(self->seconds_left);
    g_autofree char *line = g_strdup_printf(
        "%3d%%  %zu samples, %s left  %s",
        (int)(100 * spent / (spent + MAX(self->seconds_left, 1e-3))), self->samples, left, label);
    if (is_terminal)
        cut_to_terminal(line);
    progress_clear();
    fprintf(stderr, "%s%s", line, is_terminal ? "" : "\n");
}

void progress_clear(void) {
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}
