#include "harness/trace/load.h"

#include "harness/support/message.h"

#include <errno.h>

trace *trace_load(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        refuse("cannot read %s: %s", path, g_strerror(errno));
    trace_error error;
    trace *self = trace_read(file, &error);
    fclose(file);
    if (!self)
        refuse("%s: offset %zu: %s", path, error.offset, error.cause);
    return self;
}

void trace_mention_truncation(const trace *self, const char *path) {
    if (self->truncated)
        say("%s is truncated; using its %zu whole events, up to offset %zu", path, self->events,
            self->bytes);
}

char *trace_name(const trace *self, const char *path) {
    g_autofree char *stem = g_path_get_basename(path);
    if (g_str_has_suffix(stem, ".trace"))
        *strrchr(stem, '.') = '\0';
    /* The name goes into `params`, where spaces and punctuation have a meaning. */
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-.", '_');
    return g_strdup_printf("%s@%08x", stem, self->checksum);
}
