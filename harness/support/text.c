#include "harness/support/text.h"

#include "harness/support/message.h"

#include <errno.h>
#include <string.h>

enum { LARGEST_WHOLE_FILE = 512 << 20 };

static GString *read_and_close(FILE *file, const char *path) {
    GString *bytes = g_string_new(NULL);
    char block[BUFSIZ];
    for (size_t count; (count = fread(block, 1, sizeof block, file));) {
        g_string_append_len(bytes, block, count);
        if (bytes->len > LARGEST_WHOLE_FILE)
            refuse("%s is larger than %d MiB", path, LARGEST_WHOLE_FILE >> 20);
    }
    if (ferror(file))
        refuse("cannot read %s: %s", path, g_strerror(errno));
    fclose(file);
    return bytes;
}

FILE *text_open(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        refuse("cannot read %s: %s", path, g_strerror(errno));
    int first = ungetc(getc(file), file);
    if (ferror(file))
        refuse("cannot read %s: %s", path, g_strerror(errno));
    if (first < 0xFE) /* FE and FF start UTF-16's byte-order marks, and never occur in UTF-8 */
        return file;

    g_autoptr(GString) bytes = read_and_close(file, path);
    gsize length;
    g_autofree char *text =
        g_convert(bytes->str, bytes->len, "UTF-8", "UTF-16", NULL, &length, NULL);
    if (!text || !(file = fmemopen(NULL, length + 1, "w+")))
        refuse("%s is not text; save it as UTF-8", path);
    fwrite(text, 1, length, file);
    rewind(file);
    return file;
}

const char *text_skip_mark(const char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}

char *text_read(const char *path) {
    g_autoptr(GString) bytes = read_and_close(text_open(path), path);
    const char *end;
    if (g_utf8_validate_len(bytes->str, bytes->len, &end))
        return g_strdup(text_skip_mark(bytes->str));
    int line = 1;
    for (const char *at = bytes->str; at < end; at++)
        line += *at == '\n';
    refuse("%s:%d: this is not UTF-8 text; save the file as UTF-8", path, line);
}
