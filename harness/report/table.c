#include "harness/report/table.h"

#include "harness/report/wording.h"

static char *keep(table *self, const char *text) {
    if (!*text)
        return "";
    g_autofree char *printable = word_printable(text);
    return g_string_chunk_insert(self->text, printable);
}

static char *keep_formatted(table *self, const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return keep(self, text);
}

table *table_new(const char *title_format, ...) {
    table *self = g_new(table, 1);
    *self = (table){.columns = g_array_new(FALSE, FALSE, sizeof(table_column)),
                    .rows = g_array_new(FALSE, FALSE, sizeof(table_row)),
                    .cells = g_array_new(FALSE, FALSE, sizeof(table_cell)),
                    .max_items = G_MAXUINT,
                    .notes = g_ptr_array_new(),
                    .noted = g_hash_table_new(g_str_hash, g_str_equal),
                    .text = g_string_chunk_new(4096)};
    va_list arguments;
    va_start(arguments, title_format);
    self->title = keep_formatted(self, title_format, arguments);
    va_end(arguments);
    return self;
}

void table_free(table *self) {
    g_array_unref(self->columns);
    g_array_unref(self->rows);
    g_array_unref(self->cells);
    g_ptr_array_unref(self->notes);
    g_hash_table_unref(self->noted);
    g_string_chunk_free(self->text);
    g_free(self);
}

int text_width(const char *text) {
    int width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        width += letter < 0x80 ? 1 : !g_unichar_iszerowidth(letter) + g_unichar_iswide(letter);
    }
    return width;
}

void table_add_column(table *self, const char *heading, bool numeric) {
    table_column column = {.heading = keep(self, heading), .numeric = numeric};
    column.width = text_width(column.heading);
    g_array_append_val(self->columns, column);
}

void table_add(table *self, const char *text) {
    guint position = self->cells->len % self->columns->len;
    if (position == 0) {
        table_row row = {g_steal_pointer(&self->next_group), self->cells->len, false};
        g_array_append_val(self->rows, row);
    }
    char *cell = keep(self, text);
    int width = text_width(cell);
    table_column *column = &g_array_index(self->columns, table_column, position);
    column->used |= *cell != 0;
    column->width = MAX(column->width, width);
    g_array_append_vals(self->cells, &(table_cell){cell, NAN, false}, 1);
}

void table_take(table *self, char *text) {
    table_add(self, text);
    g_free(text);
}

static table_cell *last_cell(table *self) {
    return &g_array_index(self->cells, table_cell, self->cells->len - 1);
}

void table_take_number(table *self, char *text, double value) {
    table_take(self, text);
    last_cell(self)->value = value;
}

void table_take_speedup(table *self, char *text, estimate speedup) {
    table_take_number(self, text, speedup.value);
    last_cell(self)->is_coloured = verdict_on(speedup, 0) != VERDICT_INCONCLUSIVE;
}

void table_add_total(table *self, const char *text) {
    table_add(self, text);
    g_array_index(self->rows, table_row, self->rows->len - 1).is_total = true;
}

void table_take_group(table *self, char *text) {
    self->next_group = keep(self, text);
    g_free(text);
}

void table_note(table *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *note = keep_formatted(self, format, arguments);
    va_end(arguments);
    if (g_hash_table_add(self->noted, note))
        g_ptr_array_add(self->notes, note);
}
