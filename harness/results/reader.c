#include "harness/results/reader.h"

#include "harness/results/cell.h"
#include "harness/results/records.h"
#include "harness/support/message.h"

#include <math.h>
#include <string.h>

struct result_reader {
    GStringChunk *text;
    GHashTable *names[RESULT_COLUMNS];
    const char *previous[RESULT_COLUMNS]; /* most cells repeat the one above */
    char decimal_mark;                    /* 0 until a number since the last header shows it */
    result_visitor *visit;
    void *data;
};

static guint hash_any_case(const void *text) {
    guint hash = 5381;
    for (const unsigned char *at = text; *at; at++)
        hash = hash * 33 + (*at | 0x20);
    return hash;
}

static gboolean equal_any_case(const void *a, const void *b) {
    return g_ascii_strcasecmp(a, b) == 0;
}

result_reader *result_reader_new(void) {
    result_reader *reader = g_new0(result_reader, 1);
    reader->text = g_string_chunk_new(4096);
    for (int i = 0; i < RESULT_COLUMNS; i++) {
        reader->names[i] = g_hash_table_new(hash_any_case, equal_any_case);
        reader->previous[i] = "\n";
    }
    return reader;
}

void result_reader_free(result_reader *reader) {
    for (int i = 0; i < RESULT_COLUMNS; i++)
        g_hash_table_unref(reader->names[i]);
    g_string_chunk_free(reader->text);
    g_free(reader);
}

G_NORETURN static void refuse_cell(const record *record, int column, const char *fault) {
    g_autofree char *cell = g_utf8_make_valid(record->cells[column], -1);
    refuse("%s:%ld: %s is '%.60s', %s", record->path, record->line, result_columns[column].name,
           cell, fault);
}

static const char *read_name(result_reader *reader, const record *record, int column) {
    const char *text = cell_text(record->cells[column]);
    if (strcmp(text, reader->previous[column]) == 0)
        return reader->previous[column];
    char *name = g_hash_table_lookup(reader->names[column], text);
    if (!name) {
        if (!g_utf8_validate(text, -1, NULL))
            refuse_cell(record, column, "not UTF-8 text; save the file as UTF-8");
        name = g_string_chunk_insert(reader->text, text);
        if (result_columns[column].kind == COLUMN_KEYWORD || equal_any_case(name, RESULT_OK))
            for (char *at = name; *at; at++)
                *at = g_ascii_tolower(*at);
        g_hash_table_add(reader->names[column], name);
    } else if (strcmp(text, name) > 0) {
        memcpy(name, text, strlen(name) + 1); /* lower case wins, whichever row came first */
    }
    return reader->previous[column] = name;
}

static char find_decimal_mark(const record *record) {
    char mark = 0;
    for (int i = 0; i < RESULT_COLUMNS && !mark; i++)
        if (!column_is_text(&result_columns[i]))
            mark = cell_decimal_mark(record->cells[i]);
    return mark;
}

static double read_number(const result_reader *reader, const record *record, int column) {
    char *cell = record->cells[column], mark = reader->decimal_mark;
    if (!mark) {
        mark = strchr(cell, ',') ? ',' : '.';
        if (mark == ',' && record->separator == ',' && g_ascii_isdigit(*cell))
            refuse_cell(record, column, "where the comma may mark thousands or decimals");
    }
    double number;
    if (!cell_number(cell, mark, &number) && !cell_number(g_strstrip(cell), mark, &number))
        refuse_cell(record, column,
                    cell_number(cell, mark == '.' ? ',' : '.', &number)
                        ? "but the numbers before it have the other decimal mark"
                        : "not a number");
    if (number < 0)
        refuse_cell(record, column, "which is negative");
    bool whole = number <= G_MAXINT && number == (int)number;
    if (result_columns[column].kind == COLUMN_ORDINAL && !(whole && number >= 1))
        refuse_cell(record, column, "not a whole number from 1");
    if (result_columns[column].kind == COLUMN_INDEX && !whole)
        refuse_cell(record, column, "not a whole number");
    if (result_columns[column].offset == offsetof(result_row, format) && number > RESULT_FORMAT)
        refuse_cell(record, column, "from a later release; read it with that poolbench");
    return number;
}

static void check_row(const result_row *row, const record *record) {
    const char *empty = !*row->impl       ? "impl"
                        : !*row->binding  ? "binding"
                        : !*row->workload ? "workload"
                        : !*row->status   ? "status"
                                          : NULL;
    if (empty)
        refuse("%s:%ld: %s is empty", record->path, record->line, empty);
    if (g_str_equal(row->status, RESULT_OK) && !(row->ns_per_op > 0))
        refuse("%s:%ld: status is 'ok', but ns_per_op is %s", record->path, record->line,
               isnan(row->ns_per_op) ? "empty" : "0; was the file saved with too few decimals?");
}

static void read_row(const record *record, void *data) {
    result_reader *reader = data;
    if (record->follows_header || !reader->decimal_mark)
        reader->decimal_mark = find_decimal_mark(record);
    result_row row = {0};
    for (int i = 0; i < RESULT_COLUMNS; i++) {
        const result_column *column = &result_columns[i];
        if (column_is_text(column))
            G_STRUCT_MEMBER(const char *, &row, column->offset) =
                column->kind == COLUMN_LIST ? record->cells[i] : read_name(reader, record, i);
        else
            G_STRUCT_MEMBER(double, &row, column->offset) = read_number(reader, record, i);
    }
    check_row(&row, record);
    reader->visit(&row, reader->data);
}

void result_reader_read(result_reader *reader, const char *path, result_visitor *visit,
                        void *data) {
    reader->visit = visit;
    reader->data = data;
    records_read(path, false, read_row, reader);
}

off_t result_reader_read_to_resume(result_reader *reader, const char *path, result_visitor *visit,
                                   void *data) {
    reader->visit = visit;
    reader->data = data;
    return records_read(path, true, read_row, reader);
}
