/* A file that a user saved, as UTF-8. These calls refuse a file that cannot be read. */
#pragma once

#include <gio/gio.h>

/* The whole file, valid UTF-8 without a byte-order mark. Line ends are left alone. Free it. */
char *text_read(const char *path);

/* For files too large to hold. The caller skips byte-order marks and validates what it keeps. */
GInputStream *text_open(const char *path);
size_t text_read_some(GInputStream *stream, char *into, size_t size, const char *path);

const char *text_skip_mark(const char *text);
