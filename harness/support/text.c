#include "harness/support/text.h"

#include "harness/support/message.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <unicode/ucnv.h>

enum { LARGEST_WHOLE_FILE = 64 << 20, LONGEST_MARK = 5 };

GInputStream *text_open(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        refuse("cannot read %s: %s", path, g_strerror(errno));
    g_autoptr(GInputStream) raw = g_unix_input_stream_new(file, TRUE);
    g_autoptr(GInputStream) bytes = g_buffered_input_stream_new(raw);
    g_buffered_input_stream_fill(G_BUFFERED_INPUT_STREAM(bytes), LONGEST_MARK, NULL, NULL);
    gsize length;
    const char *start =
        g_buffered_input_stream_peek_buffer(G_BUFFERED_INPUT_STREAM(bytes), &length);
    const char *encoding = ucnv_detectUnicodeSignature(start, length, NULL, &(UErrorCode){0});
    g_autoptr(GCharsetConverter) converter =
        encoding ? g_charset_converter_new("UTF-8", encoding, NULL) : NULL;
    return converter ? g_converter_input_stream_new(bytes, G_CONVERTER(converter))
                     : g_steal_pointer(&bytes);
}

size_t text_read_some(GInputStream *stream, char *into, size_t size, const char *path) {
    GError *error = NULL;
    if (!g_input_stream_read_all(stream, into, size, &size, NULL, &error))
        refuse("cannot read %s: %s", path, error->message);
    return size;
}

const char *text_skip_mark(const char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}

char *text_read(const char *path) {
    g_autoptr(GInputStream) stream = text_open(path);
    g_autofree char *text = g_malloc0(LARGEST_WHOLE_FILE + 1); /* untouched pages cost nothing */
    size_t length = text_read_some(stream, text, LARGEST_WHOLE_FILE, path);
    if (length == LARGEST_WHOLE_FILE)
        refuse("%s is larger than %d MiB", path, LARGEST_WHOLE_FILE >> 20);
    const char *end;
    if (g_utf8_validate_len(text, length, &end))
        return g_strdup(text_skip_mark(text));
    int line = 1;
    for (const char *at = text; at < end; at++)
        line += *at == '\n';
    refuse("%s:%d: this is not UTF-8 text; save the file as UTF-8", path, line);
}
