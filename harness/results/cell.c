#include "harness/results/cell.h"

#include <csv.h>
#include <math.h>
#include <string.h>

#define DIGITS "0123456789"

static bool needs_apostrophe(const char *text) {
    text += strspn(text, "' ");
    if (!*text)
        return false;
    if (strchr("=+-@\t\r\n", *text))
        return true;
    return g_ascii_isdigit(*text) && !text[strspn(text, DIGITS ".,eE+-/:%")];
}

void cell_append_text(GString *line, const char *text) {
    g_autofree char *cell = g_strconcat(needs_apostrophe(text) ? "'" : "", text, NULL);
    size_t length = strlen(cell), start = line->len;
    if (!strpbrk(cell, ",;\"\t\r\n") && *cell != ' ' && !g_str_has_suffix(cell, " ")) {
        g_string_append(line, cell);
        return;
    }
    size_t quoted_length = csv_write(NULL, 0, cell, length);
    g_string_set_size(line, start + quoted_length);
    csv_write(line->str + start, quoted_length, cell, length);
}

const char *cell_text(const char *cell) {
    return cell + (*cell == '\'' && needs_apostrophe(cell));
}

void cell_append_number(GString *line, double number) {
    if (isfinite(number))
        g_string_append_printf(line, number == rint(number) || number >= 1e8 ? "%.0f" : "%.9g",
                               number);
}

static bool is_group(const char *digits) {
    return strspn(digits, DIGITS) == 3;
}

char cell_decimal_mark(const char *cell) {
    const char *first = strpbrk(cell, ".,"), *last = first;
    if (!first)
        return 0;
    for (const char *next; (next = strpbrk(last + 1, ".,"));)
        last = next;
    if (last != first)
        return *last != *first ? *last : *last == '.' ? ',' : '.';
    bool may_group = *cell != '0' && first > cell && first - cell <= 3 && is_group(first + 1);
    return may_group && !first[4] ? 0 : *first;
}

static size_t separator_length(const char *text, char decimal_mark) {
    const char *separators[] = {decimal_mark == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "’"};
    for (size_t i = 0; i < G_N_ELEMENTS(separators); i++)
        if (g_str_has_prefix(text, separators[i]))
            return strlen(separators[i]);
    return 0;
}

bool cell_number(const char *cell, char decimal_mark, double *number) {
    *number = NAN;
    if (!*cell)
        return true;
    char plain[G_ASCII_DTOSTR_BUF_SIZE], *out = plain;
    bool may_group = *cell != '0' && strspn(cell, DIGITS) <= 3;
    for (const char *at = cell; *at; at++) {
        size_t separator =
            may_group && !g_ascii_isdigit(*at) ? separator_length(at, decimal_mark) : 0;
        if (separator && at > cell && is_group(at + separator))
            at += separator;
        if (out == plain + sizeof plain - 1 ||
            !(g_ascii_isdigit(*at) || *at == decimal_mark || strchr("eE+-", *at)))
            return false;
        may_group &= g_ascii_isdigit(*at);
        *out++ = *at == decimal_mark ? '.' : *at;
    }
    *out = 0;
    *number = g_ascii_strtod(plain, &out);
    return !*out && isfinite(*number);
}
