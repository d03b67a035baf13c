/* The files that a run measures. Each is digested when the run first meets it, and then watched, so
 * that no row comes from a file that has been replaced. */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef struct {
    GArray *files;
    json_t *digests; /* by what they are: all that a resumed run must find unchanged */
} inputs;

inputs inputs_new(void);
void inputs_clear(inputs *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(inputs, inputs_clear)

/* Each returns a short digest, which lasts as long as the inputs. `what` is like "the suite". */
const char *inputs_add_text(inputs *self, const char *what, const char *text);
const char *inputs_add_files(inputs *self, const char *what, const char *const *paths);

/* What is no longer as it was, or null. */
const char *inputs_changed(inputs *self);
