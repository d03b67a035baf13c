/* A file that a user saved, as UTF-8. Both calls refuse a file that cannot be read. */
#pragma once

#include <stdio.h>

/* The whole file, valid UTF-8 without a byte-order mark. Line ends are left alone. Free it. */
char *text_read(const char *path);

/* For files too large to hold. The caller skips byte-order marks and validates what it keeps. */
FILE *text_open(const char *path);

const char *text_skip_mark(const char *text);
