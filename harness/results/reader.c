#include "harness/results/reader.h"

#include "harness/results/cell.h"
#include "harness/results/format_1.h"
#include "harness/results/records.h"
#include "harness/support/message.h"

#include <math.h>
#include <string.h>

typedef struct {
    const json_t *details;
    result_visitor *visit;
    void *data;
    char decimal_mark;                 /* 0 until a number since the last header shows it */
    const char *previous[MAX_COLUMNS]; /* most names repeat the one above */
} result_reader;

G_NORETURN static void refuse_cell(const record *record, int column, const char *fault) {
    g_autofree char *cell = g_utf8_make_valid(record->cells[column], -1);
    refuse("%s:%ld: %s is '%.60s', %s", record->path, record->line, result_columns()[column].name,
           cell, fault);
}

static const char *read_name(result_reader *reader, const record *record, int column) {
    const result_column *info = &result_columns()[column];
    const char *text = cell_text(record->cells[column]), **previous = &reader->previous[column];
    if (strcmp(text, *previous ?: "") == 0)
        return *previous;
    if (!g_utf8_validate(text, -1, NULL))
        refuse_cell(record, column, "not UTF-8 text; save the file as UTF-8");
    if (info->axis != AXIS_COUNT)
        return *previous = axis_value(info->axis, text);
    g_autofree char *folded = g_ascii_strdown(text, -1);
    return *previous = g_intern_string(
               info->kind == COLUMN_KEYWORD || g_str_equal(folded, RESULT_OK) ? folded : text);
}

static char find_decimal_mark(const record *record) {
    char mark = 0;
    for (int i = 0; result_columns()[i].name && !mark; i++)
        if (!column_is_text(&result_columns()[i]))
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
    if (result_columns()[column].kind == COLUMN_ORDINAL && !(whole && number >= 1))
        refuse_cell(record, column, "not a whole number from 1");
    if (result_columns()[column].kind == COLUMN_INDEX && !whole)
        refuse_cell(record, column, "not a whole number");
    if (result_columns()[column].offset == offsetof(result_row, format) && number > RESULT_FORMAT)
        refuse_cell(record, column, "from a later release; read it with that poolbench");
    return number;
}

static void check_row(const result_row *row, const record *record) {
    const char *empty = !row->setup.of[AXIS_IMPL]       ? "impl"
                        : !row->setup.of[AXIS_BINDING]  ? "binding"
                        : !row->setup.of[AXIS_WORKLOAD] ? "workload"
                        : !*row->status                 ? "status"
                                                        : NULL;
    if (empty)
        refuse("%s:%ld: %s is empty", record->path, record->line, empty);
    if (g_str_equal(row->status, RESULT_OK) && !(row->metrics[METRIC_COST] > 0))
        refuse("%s:%ld: status is 'ok', but ns_per_op is %s", record->path, record->line,
               isnan(row->metrics[METRIC_COST]) ? "empty"
                                                : "0; was the file saved with too few decimals?");
}

static void read_cell(result_reader *reader, const record *record, int index, result_row *row) {
    const result_column *column = &result_columns()[index];
    const char **text = G_STRUCT_MEMBER_P(row, column->offset);
    if (column->kind == COLUMN_LIST) {
        *text = record->cells[index];
    } else if (column_is_text(column)) {
        *text = read_name(reader, record, index) ?: column->axis == AXIS_COUNT ? "" : NULL;
    } else if (column->axis == AXIS_COUNT) {
        G_STRUCT_MEMBER(double, row, column->offset) = read_number(reader, record, index);
    } else if (g_strcmp0(record->cells[index], reader->previous[index]) == 0) {
        *text = reader->previous[index];
    } else {
        double number = read_number(reader, record, index);
        *text = reader->previous[index] = isnan(number) ? NULL : axis_number(column->axis, number);
    }
}

static void read_row(const record *record, void *data) {
    result_reader *reader = data;
    if (record->follows_header || !reader->decimal_mark)
        reader->decimal_mark = find_decimal_mark(record);
    result_row row = result_row_blank();
    for (int i = 0; result_columns()[i].name; i++)
        read_cell(reader, record, i, &row);
    check_row(&row, record);
    if (row.format == 1)
        format_1_upgrade_row(&row, reader->details);
    reader->visit(&row, reader->data);
}

void results_read(const char *path, const json_t *details, result_visitor *visit, void *data) {
    records_read(path, false, read_row, &(result_reader){details, visit, .data = data});
}

off_t results_read_to_resume(const char *path, result_visitor *visit, void *data) {
    return records_read(path, true, read_row, &(result_reader){NULL, visit, .data = data});
}
