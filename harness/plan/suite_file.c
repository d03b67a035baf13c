/* Reads a suite file: `key = value` lines under [suite] and [WORKLOAD] headings. Not GKeyFile,
 * which forgets line numbers and lets a repeated key or heading replace the first in silence. */
#include "harness/plan/suite.h"

#include "harness/model/workloads.h"
#include "harness/support/message.h"
#include "harness/support/paths.h"
#include "harness/support/text.h"
#include "harness/support/values.h"

#include <sys/stat.h>

enum { SUITE_FORMAT = 1, LARGEST_SUITE = 1 << 20 };

typedef struct {
    suite *suite;
    GHashTable *settings;     /* of the current section; null above the first */
    const workload *workload; /* null in [suite] */
    bool has_renamed_cache;
} parser;

GStrv shipped_suites(void) {
    g_autofree char *folder = data_path("suites");
    return names_in_folder(folder, ".suite");
}

/* Drops a comment, and the quotes and empty cells that a spreadsheet adds. */
static char *clean(char *line) {
    line = (char *)text_skip_mark(line);
    for (char *mark = line; (mark = strchr(mark, '#')); mark++)
        if (mark == line || strchr(" \t\"", mark[-1]))
            *mark = '\0';
    g_strdelimit(line, "\"", ' ');
    size_t length = strlen(line);
    while (length && strchr(LIST_SEPARATORS "\r", line[length - 1]))
        line[--length] = '\0';
    line = g_strchug(line);
    return *line == ';' ? line + strlen(line) : line;
}

static void start_section(parser *self, char *heading, const char *place) {
    char *end = strchr(heading, ']');
    if (!end || end[1])
        refuse("%s: a heading is written like [fill]", place);
    *end = '\0';
    const char *name = g_strstrip(heading + 1);
    self->workload = g_ascii_strcasecmp(name, "suite") == 0 ? NULL : workload_named(name, place);
    self->settings = self->workload ? suite_add_section(self->suite, self->workload)->settings
                                    : self->suite->common;
}

static const char *known_key(const parser *self, const char *key, const char *place) {
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (size_t i = 0; self->workload && i < workload_param_count(self->workload); i++) {
        const char *param = self->workload->params[i].name;
        g_autofree char *with_dashes = g_strdelimit(g_strdup(param), "_", '-');
        if (g_ascii_strcasecmp(with_dashes, key) == 0)
            return param;
        g_ptr_array_add(known, (char *)param);
    }
    for (const suite_key *each = suite_keys(); each->name; each++)
        if (!self->workload || !each->for_whole_run)
            g_ptr_array_add(known, (char *)each->name);
        else if (g_ascii_strcasecmp(each->name, key) == 0)
            refuse("%s: %s holds for the whole run; move it under [suite]", place, each->name);
    return known->pdata[choose("key", key, (const char *const *)known->pdata, place)];
}

/* Format 1 has the allocator `cache`, whose place the nursery has taken. Free the value. */
static char *rename_cache(parser *self, const char *key, const char *value, const char *place) {
    const char *pattern = g_str_equal(key, "allocator") ? "\\bcache\\b"
                          : g_str_equal(key, "impl")    ? ":allocator=\\s*\\Kcache\\b"
                                                        : NULL;
    g_autoptr(GRegex) regex =
        pattern ? g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL) : NULL;
    if (!regex || !g_regex_match(regex, value, 0, NULL))
        return g_strdup(value);
    if (!self->has_renamed_cache)
        say("%s: the allocator 'cache' is gone, so 'nursery' runs in its place", place);
    self->has_renamed_cache = true;
    return g_regex_replace_literal(regex, value, -1, 0, "nursery", 0, NULL);
}

static void add_setting(parser *self, char *line, char *equals, const char *place) {
    if (!self->settings)
        refuse("%s: a setting needs a heading above it, such as [suite] or [fill]", place);
    *equals = '\0';
    const char *key = known_key(self, g_strdelimit(g_strstrip(line), "_", '-'), place);
    g_autofree char *origin = g_strdup_printf("%s: %s", place, key);
    g_autofree char *value = rename_cache(self, key, g_strstrip(equals + 1), place);
    if (!g_str_equal(key, "format"))
        settings_put(self->settings, key, value, origin);
    else if (whole_number(value, 1, INT_MAX, origin) > SUITE_FORMAT)
        refuse("%s %s is newer than this poolbench, which reads format %d", origin, value,
               SUITE_FORMAT);
}

static void parse_line(parser *self, char *line, const char *place) {
    char *equals = strchr(line, '=');
    if (*line == '[')
        start_section(self, line, place);
    else if (equals)
        add_setting(self, line, equals, place);
    else if (*line && self->settings) /* above the first heading it is a title */
        refuse("%s: '%s' is neither 'key = value' nor a [heading]", place, line);
}

static char *locate(const char *name) {
    g_auto(GStrv) shipped = shipped_suites();
    for (char **each = shipped; *each; each++) {
        g_autofree char *file = g_strdup_printf("suites/%s.suite", *each);
        if (g_ascii_strcasecmp(*each, name) == 0)
            return data_path(file);
    }
    struct stat file;
    if (stat(name, &file) != 0)
        refuse("%s There is no such file either.",
               describe_unknown("suite", name, (const char *const *)shipped));
    if (file.st_size > LARGEST_SUITE)
        refuse("%s is larger than 1 MiB, which no suite is", name);
    return g_strdup(name);
}

void suite_read(suite *self, const char *name_or_path) {
    g_autofree char *path = locate(name_or_path);
    self->text = text_read(path);
    g_autoptr(GString) plain = g_string_new(self->text);
    g_string_replace(plain, "\u00a0", " ", 0); /* no-break spaces come with text from the web */
    g_auto(GStrv) lines = g_regex_split_simple("\r\n?|\n", plain->str, 0, 0);
    parser state = {.suite = self};
    for (size_t i = 0; lines[i]; i++) {
        g_autofree char *place = g_strdup_printf("%s:%zu", path, i + 1);
        parse_line(&state, clean(lines[i]), place);
    }
    if (!state.settings)
        refuse("%s is not a suite: it has no heading such as [fill]", path);

    g_free(self->name);
    self->name = g_path_get_basename(path);
    self->name[strcspn(self->name, ".")] = '\0';
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    self->folder = g_path_get_dirname(absolute);
}
