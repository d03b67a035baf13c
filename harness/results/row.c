#include "harness/results/row.h"

#include <math.h>

#define FIELD(field, kind, required)                                                               \
    (result_column) {                                                                              \
#field, COLUMN_##kind, required, offsetof(result_row, field), AXIS_COUNT                   \
    }

static result_column *add_axes(result_column *next, axis_set wanted) {
    static const column_kind kinds[] = {[VALUE_NAME] = COLUMN_NAME,
                                        [VALUE_KEYWORD] = COLUMN_KEYWORD,
                                        [VALUE_WHOLE] = COLUMN_ORDINAL,
                                        [VALUE_SECONDS] = COLUMN_NUMBER};
    for (axis each = 0; each < AXIS_COUNT; each++)
        if (wanted & AXIS_BIT(each))
            *next++ = (result_column){axes[each].name, kinds[axes[each].kind],
                                      axes[each].flags & AXIS_REQUIRED,
                                      offsetof(result_row, setup.of[each]), each};
    return next;
}

/* The required columns come first, and keep their places from one format to the next. */
const result_column *result_columns(void) {
    static result_column columns[MAX_COLUMNS];
    if (columns->name)
        return columns;
    axis_set required = axes_with(AXIS_REQUIRED);
    axis_set leading = AXIS_BIT(AXIS_HOST) | (required & axes_with(AXIS_OF_CONTENDER));
    result_column *next = columns;
    *next++ = FIELD(format, ORDINAL, true);
    *next++ = FIELD(run, NAME, true);
    next = add_axes(add_axes(next, leading), required & ~leading);
    *next++ = FIELD(cpus, LIST, true);
    *next++ = FIELD(round, INDEX, true);
    *next++ = FIELD(status, NAME, true);
    for (metric each = 0; each < metric_count; each++)
        *next++ = (result_column){metrics[each].name, COLUMN_NUMBER,
                                  metrics[each].flags & METRIC_REQUIRED,
                                  offsetof(result_row, metrics[each]), AXIS_COUNT};
    *next++ = FIELD(thread_shares, LIST, false);
    next = add_axes(next, ~required);
    *next++ = FIELD(compiler, NAME, false);
    *next++ = FIELD(role, KEYWORD, false);
    *next++ = FIELD(in_scenario, KEYWORD, false);
    *next++ = FIELD(heap_timeline, LIST, false);
    *next++ = FIELD(counters, KEYWORD, false);
    return columns;
}

result_row result_row_blank(void) {
    result_row row = {RESULT_FORMAT, NAN, "", "", ROLE_POOL, "", {{0}}, "", "", "", "", "", {0}};
    for (metric each = 0; each < MAX_METRICS; each++)
        row.metrics[each] = NAN;
    return row;
}

char *result_header(void) {
    GString *header = g_string_new(NULL);
    for (const result_column *column = result_columns(); column->name; column++)
        g_string_append_printf(header, "%s%s", header->len ? "," : "", column->name);
    return g_string_free(header, FALSE);
}

const char *in_scenario_text(const setup *scenario, axis_set fixed) {
    json_auto_t *values = json_object();
    for (axis each = 0; each < AXIS_COUNT; each++)
        if (fixed & AXIS_BIT(each))
            json_object_set_new(values, axes[each].name, json_string(setup_text(scenario, each)));
    return params_to_value(values) ?: "";
}

setup result_row_scenario(const result_row *row, axis_set *fixed) {
    setup scenario = setup_only(&row->setup, ~axes_with(AXIS_OF_CONTENDER));
    json_auto_t *values = *row->in_scenario ? params_from_value(row->in_scenario) : NULL;
    *fixed = 0;
    for (axis each = 0; values && each < AXIS_COUNT; each++) {
        const json_t *value = json_object_get(values, axes[each].name);
        if (!value)
            continue;
        *fixed |= AXIS_BIT(each);
        scenario.of[each] = json_is_integer(value) ? axis_number(each, json_number_value(value))
                                                   : axis_value(each, json_string_value(value));
    }
    return scenario;
}
