#include "harness/plan/inputs.h"

#include "harness/support/values.h"

#include <stdbool.h>
#include <sys/stat.h>

enum { DIGEST_LENGTH = 12 };

typedef struct {
    char *path, *what, *digest;
    struct stat seen;
} watched_file;

static void clear_file(void *data) {
    watched_file *file = data;
    g_free(file->path);
    g_free(file->what);
    g_free(file->digest);
}

inputs inputs_new(void) {
    inputs self = {g_array_new(FALSE, FALSE, sizeof(watched_file)), json_object()};
    g_array_set_clear_func(self.files, clear_file);
    return self;
}

void inputs_clear(inputs *self) {
    g_array_unref(self->files);
    json_decref(self->digests);
}

/* MD5 is quick, and guards only against accidents. A file that cannot be read counts as empty. */
static char *digest_file(const char *path, struct stat *seen) {
    g_autofree char *contents = NULL;
    gsize length = 0;
    if (stat(path, seen) == 0 && S_ISREG(seen->st_mode))
        g_file_get_contents(path, &contents, &length, NULL);
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)contents, length);
}

const char *inputs_add_text(inputs *self, const char *what, const char *text) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);
    g_autofree char *key = g_utf8_make_valid(what, -1);
    if (!json_object_get(self->digests, key))
        json_object_set_new(self->digests, key, json_stringn(digest, DIGEST_LENGTH));
    return member_text(self->digests, key);
}

const char *inputs_add_files(inputs *self, const char *what, const char *const *paths) {
    g_autoptr(GString) digests = g_string_new(NULL);
    for (; *paths; paths++) {
        watched_file file = {g_strdup(*paths), .what = g_strdup(what)};
        file.digest = digest_file(file.path, &file.seen);
        g_string_append(digests, file.digest);
        g_array_append_val(self->files, file);
    }
    return inputs_add_text(self, what, digests->str);
}

static bool is_untouched(const watched_file *file) {
    struct stat now;
    return stat(file->path, &now) == 0 && now.st_ino == file->seen.st_ino &&
           now.st_size == file->seen.st_size &&
           memcmp(&now.st_ctim, &file->seen.st_ctim, sizeof now.st_ctim) == 0;
}

const char *inputs_changed(inputs *self) {
    for (guint i = 0; i < self->files->len; i++) {
        watched_file *file = &g_array_index(self->files, watched_file, i);
        g_autofree char *digest = is_untouched(file) ? NULL : digest_file(file->path, &file->seen);
        if (digest && !g_str_equal(digest, file->digest))
            return file->what;
    }
    return NULL;
}
