#include "harness/analysis/pool_name.h"

#include "harness/model/setup.h"

#include <math.h>

pool_name pool_name_split(const char *name) {
    const char *end = strrchr(name, '@') ?: strchr(name, 0);
    size_t length = MIN(strcspn(name, ":"), (size_t)(end - name));
    const char *start = name + length + (name[length] == ':');
    g_autofree char *settings = g_strdelimit(g_strndup(start, end - start), ":", ' ');
    return (pool_name){g_strndup(name, length), params_from_value(settings), end + (*end == '@')};
}

void pool_name_clear(pool_name *self) {
    g_free(self->pool);
    json_decref(self->settings);
}

char *pool_name_without(const pool_name *self, const char *setting) {
    json_auto_t *others = json_copy(self->settings);
    json_object_del(others, setting);
    g_autofree char *settings = g_strdelimit(g_strdup(params_to_value(others) ?: ""), " ", ':');
    return g_strconcat(self->pool, *settings ? ":" : "", settings, *self->build ? "@" : "",
                       self->build, NULL);
}

double value_as_number(const json_t *value) {
    if (!json_is_string(value))
        return json_is_number(value) ? json_number_value(value) : NAN;
    char *end;
    double number = g_ascii_strtod(json_string_value(value), &end);
    return end > json_string_value(value) && !*end && isfinite(number) ? number : NAN;
}
