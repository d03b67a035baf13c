#include "harness/results/writer.h"

#include "harness/results/cell.h"
#include "harness/support/message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

struct result_writer {
    char *path;
    int file;
    off_t length; /* of the whole lines */
};

static result_writer *open_locked(const char *path, int flags) {
    int file = open(path, O_RDWR | O_APPEND | O_CLOEXEC | flags, 0666);
    if (file < 0 && errno == EEXIST)
        refuse("%s exists, and results are never overwritten. Choose another --out, or complete "
               "that run with --resume.",
               path);
    if (file < 0)
        refuse("cannot write %s: %s", path, g_strerror(errno));
    if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        refuse("%s is being written by another poolbench", path);
    signal(SIGXFSZ, SIG_IGN); /* so that a file size limit is an error like a full disk */

    result_writer *writer = g_new(result_writer, 1);
    *writer = (result_writer){g_strdup(path), file, 0};
    return writer;
}

static bool cut_to_whole_lines(const result_writer *writer) {
    if (ftruncate(writer->file, writer->length) == 0)
        return true;
    say("cannot remove the unfinished line of %s: %s", writer->path, g_strerror(errno));
    return false;
}

/* One write, unless it falls short: then the next one tells why. */
static bool append_line(result_writer *writer, GString *line) {
    g_string_append_c(line, '\n');
    for (size_t done = 0; done < line->len;) {
        ssize_t count = write(writer->file, line->str + done, line->len - done);
        if (count < 0 && errno != EINTR) {
            say("cannot write %s: %s", writer->path, g_strerror(errno));
            cut_to_whole_lines(writer);
            return false;
        }
        done += MAX(count, 0);
    }
    writer->length += line->len;
    return true;
}

static bool append_header(result_writer *writer) {
    g_autofree char *header = result_header();
    g_autoptr(GString) line = g_string_new(header);
    return append_line(writer, line);
}

result_writer *result_writer_create(const char *path) {
    result_writer *writer = open_locked(path, O_CREAT | O_EXCL);
    if (!append_header(writer)) {
        unlink(path);
        exit(EXIT_BAD_INPUT);
    }
    return writer;
}

result_writer *result_writer_resume(const char *path, result_visitor *visit, void *data) {
    result_writer *writer = open_locked(path, 0);
    off_t size = lseek(writer->file, 0, SEEK_END);
    if (size != 0)
        writer->length = results_read_to_resume(path, visit, data);
    if (writer->length < size && !cut_to_whole_lines(writer))
        exit(EXIT_BAD_INPUT);
    if (size == 0 && !append_header(writer))
        exit(EXIT_BAD_INPUT);
    return writer;
}

bool result_writer_append(result_writer *writer, const result_row *row) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (const result_column *column = result_columns(); column->name; column++) {
        if (line->len)
            g_string_append_c(line, ',');
        if (!column_is_text(column) && column->axis == AXIS_COUNT) {
            cell_append_number(line, G_STRUCT_MEMBER(double, row, column->offset));
            continue;
        }
        g_autofree char *text =
            g_utf8_make_valid(G_STRUCT_MEMBER(const char *, row, column->offset) ?: "", -1);
        if (column->kind >= COLUMN_LIST)
            g_string_append(line, text);
        else
            cell_append_text(line, text);
    }
    return append_line(writer, line);
}

void result_writer_close(result_writer *writer) {
    close(writer->file);
    g_free(writer->path);
    g_free(writer);
}
