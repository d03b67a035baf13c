#include "harness/run/journal.h"

#include "harness/results/details.h"
#include "harness/run/machine.h"
#include "harness/support/message.h"

#include <errno.h>
#include <math.h>

static result_row row_for(const planned_scenario *where, const planned_contender *who, int round) {
    result_row row = result_row_blank();
    row.host = g_get_host_name();
    row.impl = who->pool->name;
    row.binding = binding_names[who->binding];
    row.workload = where->setup.workload->name;
    row.params = where->params;
    row.counting = counting_names[where->setup.counting];
    row.allocator = allocator_names[where->setup.allocator];
    row.threads = where->setup.threads;
    row.round = round;
    return row;
}

static char *key_of(const result_row *row) {
    return g_strdup_printf("%s/%s in %s %s, %s, %s, %g threads, round %g", row->impl, row->binding,
                           row->workload, row->params, row->counting, row->allocator, row->threads,
                           row->round);
}

bool journal_has(const journal *self, const planned_scenario *where, const planned_contender *who,
                 int round) {
    result_row row = row_for(where, who, round);
    g_autofree char *key = key_of(&row);
    return g_hash_table_contains(self->finished, key);
}

bool journal_add(journal *self, const plan *plan, const planned_scenario *where,
                 const planned_contender *who, int round, const child_result *sample) {
    result_row row = row_for(where, who, round);
    row.run = self->run;
    row.seed = plan->seed;
    row.status = sample->failure ?: RESULT_OK;
    self->failures += sample->failure != NULL;
    for (const result_column *column = result_columns; column != result_columns + RESULT_COLUMNS;
         column++) {
        const json_t *value = json_object_get(sample->reply, column->name);
        void *field = (char *)&row + column->offset;
        if (value && column_is_text(column))
            *(const char **)field = json_string_value(value);
        else if (value)
            *(double *)field = json_number_value(value);
    }
    return result_writer_append(self->writer, &row);
}

typedef struct {
    journal *journal;
    plan *plan;
    GHashTable *planned; /* the first round's keys */
} resumption;

static void note_finished(const result_row *row, void *data) {
    resumption *state = data;
    journal *self = state->journal;
    result_row first = *row;
    first.round = 1;
    g_autofree char *key = key_of(&first);
    if (!g_hash_table_contains(state->planned, key))
        refuse("cannot resume %s: it has %s, which this command does not run. Use the command that "
               "started it.",
               self->path, key);
    if (g_ascii_strcasecmp(row->host, g_get_host_name()) != 0)
        refuse("cannot resume %s: it was measured on %s, and this is %s", self->path, row->host,
               g_get_host_name());
    if (self->run && !g_str_equal(self->run, row->run))
        refuse("cannot resume %s: it holds more than one run", self->path);
    if (!self->run)
        self->run = g_strdup(row->run);
    if (!isnan(row->seed))
        state->plan->seed = (uint32_t)row->seed;
    self->failures += !g_str_equal(row->status, RESULT_OK);
    g_hash_table_add(self->finished, key_of(row));
}

static GHashTable *key_set_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void resume(journal *self, plan *plan) {
    g_autoptr(GHashTable) planned = key_set_new();
    for (guint i = 0; i < plan->scenarios->len; i++) {
        const planned_scenario *where = plan->scenarios->pdata[i];
        for (guint j = 0; j < where->contenders->len; j++) {
            result_row row =
                row_for(where, &g_array_index(where->contenders, planned_contender, j), 1);
            g_hash_table_add(planned, key_of(&row));
        }
    }
    self->writer =
        result_writer_resume(self->path, note_finished, &(resumption){self, plan, planned});
}

static char *command_line(const GPtrArray *arguments, uint32_t seed) {
    GString *line = g_string_new("poolbench run");
    for (guint i = 0; i < arguments->len; i++) {
        g_autofree char *word = g_utf8_make_valid(arguments->pdata[i], -1);
        bool bare = g_regex_match_simple("\\A[-A-Za-z0-9_.,/:=]+\\z", word, 0, 0);
        g_autofree char *quoted = g_shell_quote(word);
        g_string_append_printf(line, " %s", bare ? word : quoted);
    }
    g_string_append_printf(line, " --seed %u", seed);
    return g_string_free(line, FALSE);
}

static const char *value_of(const char *option, char **words, guint count) {
    for (guint i = 1; i < count; i++)
        if (g_str_equal(words[i - 1], option))
            return words[i];
    return "left at the default";
}

/* The rows do not say how they were pinned or for how long they ran, but the first command does. */
static void require_same_method(const char *path, const json_t *earlier,
                                const GPtrArray *arguments) {
    static const char *const options[] = {"--pin", "--min-time"};
    g_auto(GStrv) first = NULL;
    if (!g_shell_parse_argv(details_text(earlier, "command"), NULL, &first, NULL))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        const char *then = value_of(options[i], first, g_strv_length(first)),
                   *now = value_of(options[i], (char **)arguments->pdata, arguments->len);
        if (!g_str_equal(then, now))
            refuse("cannot resume %s: its %s was %s, and this command's is %s. To repeat the first "
                   "command, give only --out and --resume.",
                   path, options[i], then, now);
    }
}

static void write_details(const journal *self, const char *path, const plan *plan,
                          const GPtrArray *arguments) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%FT%TZ");
    g_autofree char *command = command_line(arguments, plan->seed);
    json_auto_t *details =
        json_pack("{si ss ss ss si sO}", "format", RESULT_FORMAT, "run", self->run, "command",
                  command, "started", started, "rounds", plan->rounds, "left_out", plan->left_out);
    if (plan->traces->len)
        json_object_set_new(details, "traces", traces_to_json(plan->traces));
    machine_describe(details, plan);
    g_autofree char *text = json_dumps(details, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    GError *error = NULL;
    if (!g_file_set_contents(path, text, -1, &error))
        refuse("%s", error->message);
}

static char *new_run_id(void) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *moment = g_date_time_format(now, "%Y%m%dT%H%M%S");
    return g_strdup_printf("%s-%04x", moment, g_random_int() & 0xffff);
}

journal *journal_open(const char *path, bool wants_resume, plan *plan, const GPtrArray *arguments) {
    journal *self = g_new(journal, 1);
    *self = (journal){.path = path, .finished = key_set_new()};
    g_autofree char *details = details_path(path), *folder = g_path_get_dirname(path);
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS),
         has_details = g_file_test(details, G_FILE_TEST_EXISTS);
    if (has_details && !exists)
        refuse("%s already exists, and the details of the run would go there; choose another --out",
               details);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        refuse("cannot make the folder %s: %s", folder, g_strerror(errno));
    json_auto_t *earlier = wants_resume ? details_read(path) : NULL;
    if (wants_resume && exists) {
        require_same_method(path, earlier, arguments);
        resume(self, plan);
    } else {
        self->writer = result_writer_create(path);
    }

    if (!self->run)
        self->run =
            *details_text(earlier, "run") ? g_strdup(details_text(earlier, "run")) : new_run_id();
    if (!has_details)
        write_details(self, details, plan, arguments);
    return self;
}

void journal_close(journal *self) {
    result_writer_close(self->writer);
    g_hash_table_unref(self->finished);
    g_free(self->run);
    g_free(self);
}
