#include "harness/model/setup.h"

#include "harness/support/values.h"

#include <string.h>

guint setup_hash(const void *self) {
    guint hash = 0;
    for (axis each = 0; each < AXIS_COUNT; each++)
        hash = hash * 1000003 + g_direct_hash(((const setup *)self)->of[each]);
    return hash;
}

gboolean setup_equal(const void *a, const void *b) {
    return !setup_differences(a, b);
}

setup setup_with(setup self, const setup *other, axis_set taken) {
    for (axis each = 0; each < AXIS_COUNT; each++)
        if (taken & AXIS_BIT(each))
            self.of[each] = other->of[each];
    return self;
}

setup setup_only(const setup *self, axis_set kept) {
    return setup_with((setup){0}, self, kept);
}

axis_set setup_differences(const setup *a, const setup *b) {
    axis_set set = 0;
    for (axis each = 0; each < AXIS_COUNT; each++)
        set |= a->of[each] != b->of[each] ? AXIS_BIT(each) : 0;
    return set;
}

axis_set setup_known(const setup *self) {
    return setup_differences(self, &(setup){0});
}

bool setup_matches(const setup *self, const setup *pattern) {
    return !(setup_differences(self, pattern) & setup_known(pattern));
}

int name_order(const char *a, const char *b) {
    if (a == b)
        return 0;
    g_autofree char *first = g_ascii_strdown(a ?: "", -1), *second = g_ascii_strdown(b ?: "", -1);
    return strverscmp(first, second);
}

int setup_order(const setup *a, const setup *b, axis_set compared) {
    axis_set differing = setup_differences(a, b) & compared;
    if (!differing)
        return 0;
    axis which = g_bit_nth_lsf(differing, -1);
    const char *first = axes[which].first;
    int lead = first ? !g_strcmp0(b->of[which], first) - !g_strcmp0(a->of[which], first) : 0;
    return lead ?: name_order(a->of[which], b->of[which]);
}

const char *setup_text(const setup *self, axis which) {
    return self->of[which] ?: "";
}

double setup_number(const setup *self, axis which) {
    return g_ascii_strtod(setup_text(self, which), NULL);
}

int setup_keyword(const setup *self, axis which) {
    for (int i = 0; axes[which].keywords[i]; i++)
        if (g_str_equal(axes[which].keywords[i], setup_text(self, which)))
            return i;
    return -1;
}

static char *append_axes(GString *text, const setup *self, axis_set shown) {
    for (axis each = 0; each < AXIS_COUNT; each++) {
        if (!(shown & AXIS_BIT(each)) || !axes[each].label || !self->of[each])
            continue;
        g_string_append(text, text->len ? ", " : "");
        g_string_append_printf(text, axes[each].label, self->of[each]);
        if (axes[each].kind == VALUE_WHOLE && setup_number(self, each) == 1)
            g_string_truncate(text, text->len - g_str_has_suffix(text->str, "s"));
    }
    return g_string_free(text, FALSE);
}

char *setup_describe_axes(const setup *self, axis_set shown) {
    return append_axes(g_string_new(NULL), self, shown);
}

char *setup_describe(const setup *self, axis_set shown) {
    GString *text = g_string_new(self->of[AXIS_WORKLOAD]);
    if (self->of[AXIS_PARAMS])
        g_string_append_printf(text, " %s", self->of[AXIS_PARAMS]);
    return append_axes(text, self, shown);
}

json_t *setup_to_json(const setup *self) {
    json_t *object = json_object();
    for (axis each = 0; each < AXIS_COUNT; each++)
        json_object_set_new(object, axes[each].name, json_string(self->of[each]));
    return object;
}

setup setup_from_json(const json_t *object) {
    setup self;
    for (axis each = 0; each < AXIS_COUNT; each++)
        self.of[each] = axis_value(each, member_text(object, axes[each].name));
    return self;
}

const char *params_to_value(json_t *params) {
    g_autoptr(GString) text = g_string_new(NULL);
    const char *name;
    json_t *value;
    json_object_foreach (params, name, value) {
        g_string_append_printf(text, "%s%s", text->len ? " " : "", name);
        if (json_is_integer(value))
            g_string_append_printf(text, "=%lld", json_integer_value(value));
        else if (json_is_string(value))
            g_string_append_printf(text, "=%s", json_string_value(value));
    }
    return axis_value(AXIS_PARAMS, text->str);
}

json_t *params_from_value(const char *value) {
    json_t *params = json_object();
    g_auto(GStrv) words = g_strsplit(value ?: "", " ", -1);
    for (char **word = words; *word; word++) {
        g_auto(GStrv) sides = g_strsplit(*word, "=", 2);
        gint64 number;
        if (!*sides)
            continue;
        bool whole =
            sides[1] && g_ascii_string_to_signed(sides[1], 10, 0, G_MAXINT64, &number, NULL);
        g_autofree char *name = g_ascii_strdown(sides[0], -1);
        json_object_set_new(params, name,
                            whole ? json_integer(number) : json_string(sides[1]) ?: json_null());
    }
    return params;
}
