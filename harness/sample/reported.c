#include "harness/sample/reported.h"

#include "harness/process/child.h"
#include "harness/support/values.h"

#include <math.h>

enum { MAX_COUNTERS = 64 };

void reported_set(json_t *own, const char *name, double value) {
    if (!isfinite(value))
        child_fail("the counter '%s' is not a finite number", name);
    if (json_real_set(json_object_get(own, name), value) == 0)
        return;
    if (!is_plain_name(name))
        child_fail("the counter '%s' must have " PLAIN_NAME, name);
    if (json_object_size(own) == MAX_COUNTERS)
        child_fail("a workload can have at most %d counters", MAX_COUNTERS);
    json_object_set_new(own, name, json_real(value));
}

void reported_merge(json_t *all, json_t *own) {
    const char *name;
    json_t *value;
    json_object_foreach (own, name, value) {
        if (!json_object_get(all, name))
            json_object_set_new(all, name, json_array());
        json_array_append(json_object_get(all, name), value);
    }
}

char *reported_text(json_t *all) {
    GString *text = g_string_new(NULL);
    const char *name;
    json_t *values;
    json_object_foreach (all, name, values) {
        double sum = 0;
        for (size_t i = 0; i < json_array_size(values); i++)
            sum += json_real_value(json_array_get(values, i));
        char mean[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(mean, sizeof mean, "%.12g", sum / (double)json_array_size(values));
        g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", name, mean);
    }
    return g_string_free(text, FALSE);
}
