#include "harness/results/records.h"

#include "harness/support/message.h"
#include "harness/support/text.h"

#include <csv.h>
#include <string.h>

enum {
    LONGEST_RECORD = 1 << 20,
    HEADER_NAMES = 6, /* a line with this many of our column names is a header, not a title */
    NOTE_CELLS = 2,   /* a line with no more filled cells than this is a note, not a sample */
};

typedef struct {
    record record;
    record_visitor *visit;
    void *data;
    bool to_resume, at_torn_end, in_record;
    long line;
    struct csv_parser parser;
    GArray *columns; /* of int: each position's index in result_columns, or -1 */
    guint required_cells;

    /* The record being gathered. */
    char *text;
    size_t used;
    guint cells, filled, last_filled;
} splitter;

static int column_named(const char *cell) {
    g_autofree char *name = g_strdelimit(g_strdup(cell), "\"", ' ');
    g_strdelimit(g_strstrip(name), " -", '_');
    for (int i = 0; result_columns()[i].name; i++)
        if (g_ascii_strcasecmp(name, result_columns()[i].name) == 0)
            return i;
    return -1;
}

static void add_column(void *cell, size_t length G_GNUC_UNUSED, void *columns) {
    int column = column_named(cell);
    g_array_append_val(columns, column);
}

/* The line's columns, if it is a header with this separator. */
static GArray *header_columns(const char *line, char separator) {
    if (!strchr(line, separator))
        return NULL;
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(int));
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    csv_set_delim(&parser, separator);
    csv_parse(&parser, line, strlen(line), add_column, NULL, columns);
    csv_fini(&parser, add_column, NULL, columns);
    csv_free(&parser);

    int known = 0;
    for (guint i = 0; i < columns->len; i++)
        known += g_array_index(columns, int, i) >= 0;
    return known >= HEADER_NAMES ? g_steal_pointer(&columns) : NULL;
}

static void check_columns(splitter *self) {
    bool seen[MAX_COLUMNS] = {0};
    for (guint i = 0; i < self->columns->len; i++) {
        int column = g_array_index(self->columns, int, i);
        if (column < 0)
            continue;
        if (seen[column])
            refuse("%s:%ld: two columns are named '%s'; rename or remove one", self->record.path,
                   self->line, result_columns()[column].name);
        seen[column] = true;
        if (result_columns()[column].required)
            self->required_cells = i + 1;
    }
    for (int i = 0; result_columns()[i].name; i++)
        if (result_columns()[i].required && !seen[i])
            refuse("%s:%ld: the header has no column '%s'", self->record.path, self->line,
                   result_columns()[i].name);
}

G_NORETURN static void refuse_to_resume(const char *path) {
    refuse("cannot resume %s: it is from another release, or another program has changed its "
           "columns, separators or encoding. "
           "'poolbench compare' still reads it; measure the rest into a new file.",
           path);
}

static bool take_header(splitter *self, const char *line) {
    if (!strcasestr(line, "workload") && !strcasestr(line, "allocator"))
        return false;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        GArray *columns = header_columns(line, *separator);
        if (!columns)
            continue;
        g_clear_pointer(&self->columns, g_array_unref);
        self->columns = columns;
        check_columns(self);
        g_autofree char *own = result_header();
        if (self->to_resume && (!g_str_equal(line, own) || self->at_torn_end))
            refuse_to_resume(self->record.path);
        csv_set_delim(&self->parser, *separator);
        self->record.separator = *separator;
        self->record.follows_header = true;
        return true;
    }
    return false;
}

static void clear_record(splitter *self) {
    self->text[0] = 0;
    for (int i = 0; i < MAX_COLUMNS; i++)
        self->record.cells[i] = self->text;
    self->used = 1;
    self->cells = self->filled = self->last_filled = 0;
    self->in_record = false;
}

static void end_cell(void *cell, size_t length, void *data) {
    splitter *self = data;
    guint position = self->cells++;
    if (length == 0)
        return;
    self->filled++;
    self->last_filled = self->cells;
    int column = position < self->columns->len ? g_array_index(self->columns, int, position) : -1;
    if (column < 0)
        return;
    if (self->used + length >= LONGEST_RECORD)
        refuse("%s:%ld: the row is longer than 1 MiB", self->record.path, self->record.line);
    self->record.cells[column] = memcpy(self->text + self->used, cell, length + 1);
    self->used += length + 1;
}

static void end_record(int terminator G_GNUC_UNUSED, void *data) {
    splitter *self = data;
    record *record = &self->record;
    if (self->filled == 0) {
        /* an empty row */
    } else if (self->at_torn_end && (self->to_resume || self->cells < self->columns->len)) {
        say("%s:%ld: dropping the unfinished last line", record->path, record->line);
    } else if (self->filled <= NOTE_CELLS) {
        say("%s:%ld: skipping a line that is not a sample", record->path, record->line);
    } else if (self->cells < self->required_cells || self->last_filled > self->columns->len) {
        refuse("%s:%ld: the row has %u cells, but the header has %u", record->path, record->line,
               self->cells, self->columns->len);
    } else {
        self->visit(record, self->data);
        record->follows_header = false;
    }
    clear_record(self);
}

static void take_line(splitter *self, const char *line) {
    self->line++;
    if (!self->in_record) {
        line = text_skip_mark(line);
        /* Rows start with their format, so most are spared the search for column names. */
        bool is_row = self->columns && g_ascii_isdigit(*line) && line[1] == self->record.separator;
        if (!*line || (!is_row && take_header(self, line)) || !self->columns)
            return;
        self->record.line = self->line;
        self->in_record = true;
    }
    csv_parse(&self->parser, line, strlen(line), end_cell, end_record, self);
    csv_parse(&self->parser, "\n", 1, end_cell, end_record, self);
}

/* Takes the lines of a block that end in LF, CRLF or CR, and returns where the rest starts. */
static char *take_lines(splitter *self, char *line, const char *block_end, off_t *offset,
                        off_t *whole_length) {
    for (;;) {
        char *end = line + strcspn(line, "\r\n");
        if (end == block_end || (*end == '\r' && end + 1 == block_end))
            return line;
        if (!*end)
            refuse("%s:%ld: this is not text; is it a results file?", self->record.path,
                   self->line + 1);
        char *next = end + 1 + (end[0] == '\r' && end[1] == '\n');
        *end = 0;
        take_line(self, line);
        *offset += next - line;
        if (!self->in_record)
            *whole_length = *offset;
        line = next;
    }
}

static off_t take_file(splitter *self, GInputStream *file) {
    g_autofree char *block = g_malloc(LONGEST_RECORD + 1);
    off_t offset = 0, whole_length = 0;
    size_t kept = 0;
    for (size_t count;
         (count = text_read_some(file, block + kept, LONGEST_RECORD - kept, self->record.path));) {
        char *end = block + kept + count;
        *end = 0;
        char *rest = take_lines(self, block, end, &offset, &whole_length);
        kept = end - rest;
        memmove(block, rest, kept);
        if (kept == LONGEST_RECORD)
            refuse("%s:%ld: the line is longer than 1 MiB", self->record.path, self->line + 1);
    }
    block[kept] = 0;
    self->at_torn_end = !strchr(block, '\r') || self->to_resume;
    take_line(self, g_strdelimit(block, "\r", 0));
    return whole_length;
}

off_t records_read(const char *path, bool to_resume, record_visitor *visit, void *data) {
    g_autofree char *text = g_malloc(LONGEST_RECORD);
    splitter self = {
        .record.path = path, .visit = visit, .data = data, .to_resume = to_resume, .text = text};
    clear_record(&self);
    csv_init(&self.parser, CSV_APPEND_NULL | CSV_REPALL_NL);
    g_autoptr(GInputStream) file = text_open(path);
    if (to_resume && G_IS_CONVERTER_INPUT_STREAM(file))
        refuse_to_resume(path);

    off_t whole_length = take_file(&self, file);
    if (!self.columns)
        refuse("%s is not a results file: no line names the columns format, run, host, impl ...",
               path);
    if (self.in_record && self.line > self.record.line + 1)
        refuse("%s:%ld: a quotation mark is never closed", path, self.record.line);
    if (self.in_record)
        say("%s:%ld: dropping the unfinished last line", path, self.record.line);
    csv_free(&self.parser);
    g_array_unref(self.columns);
    return whole_length;
}
