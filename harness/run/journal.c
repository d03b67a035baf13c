#include "harness/run/journal.h"

#include "harness/results/details.h"
#include "harness/run/machine.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

#include <errno.h>
#include <math.h>

static result_row row_for(const planned_scenario *where, const planned_contender *who) {
    result_row row = result_row_blank();
    row.setup = who->setup;
    row.in_scenario = in_scenario_text(&where->setup, setup_known(&who->pool->fixed));
    row.compiler = member_text(who->pool->build->facts, "compiler");
    row.role = who->pool->is_floor      ? ROLE_FLOOR
               : who->pool->is_recorded ? ROLE_RECORDED
                                        : ROLE_POOL;
    return row;
}

static gboolean same_contender(const void *first, const void *second) {
    const result_row *a = first, *b = second;
    return setup_equal(&a->setup, &b->setup) && g_str_equal(a->in_scenario, b->in_scenario);
}

static guint hash_contender(const void *row) {
    return setup_hash(&((const result_row *)row)->setup);
}

bool journal_has(const journal *self, const planned_scenario *where, const planned_contender *who,
                 int round) {
    result_row row = row_for(where, who);
    return g_hash_table_contains(g_hash_table_lookup(self->finished, &row), GINT_TO_POINTER(round));
}

bool journal_add(journal *self, const planned_scenario *where, const planned_contender *who,
                 int round, const json_t *reply, const char *failure) {
    result_row row = row_for(where, who);
    row.run = member_text(self->details, "run");
    row.round = round;
    row.status = failure ?: RESULT_OK;
    row.cpus = member_text(reply, "cpus");
    row.thread_shares = member_text(reply, "thread_shares");
    row.counters = member_text(reply, "counters");
    row.heap_timeline = round == 1 ? member_text(reply, "heap_timeline") : ""; /* it is long */
    for (metric each = 0; each < metric_count; each++)
        if (json_object_get(reply, metrics[each].name))
            row.metrics[each] = member_number(reply, metrics[each].name);
    row.metrics[metric_named("seed")] = self->plan->seed;
    if (self->plan->precision)
        dataset_add(self->results, &row);
    return result_writer_append(self->writer, &row);
}

int journal_final_rounds(const journal *self, guint scenario) {
    return (int)json_integer_value(
        json_array_get(json_object_get(self->details, "final_rounds"), scenario));
}

void journal_set_final_rounds(journal *self, json_t *rounds) {
    json_object_set(self->details, "final_rounds", rounds);
    details_write(self->path, self->details);
}

static G_NORETURN void refuse_row(const journal *self, const result_row *row) {
    GHashTableIter planned;
    result_row *each;
    g_hash_table_iter_init(&planned, self->finished);
    while (g_hash_table_iter_next(&planned, (void **)&each, NULL)) {
        axis_set differences = setup_differences(&row->setup, &each->setup);
        axis first = g_bit_nth_lsf(differences, -1);
        if (differences && !(differences & ~axes_with(AXIS_CONDITION)))
            refuse("cannot resume %s: its %s has changed, from %s to %s", self->path,
                   axis_key(first), setup_text(&row->setup, first),
                   setup_text(&each->setup, first));
    }
    refuse(
        "cannot resume %s: it has %s on %s, which this command does not run. Use the command that "
        "started it.",
        self->path, row->setup.of[AXIS_IMPL], setup_describe(&row->setup, ~0U));
}

static void note_finished(const result_row *row, void *data) {
    journal *self = data;
    GHashTable *rounds = g_hash_table_lookup(self->finished, row);
    if (!rounds)
        refuse_row(self, row);
    if (self->plan->precision)
        dataset_add(self->results, row);
    g_hash_table_add(rounds, GINT_TO_POINTER((int)row->round));
    if (!json_object_get(self->details, "run"))
        json_object_set_new(self->details, "run", json_string(row->run));
    if (!g_str_equal(member_text(self->details, "run"), row->run))
        refuse("cannot resume %s: it holds more than one run", self->path);
    if (!isnan(row->metrics[metric_named("seed")]))
        self->plan->seed = (uint32_t)row->metrics[metric_named("seed")];
}

static GHashTable *planned_contenders(const plan *plan) {
    GHashTable *planned = g_hash_table_new_full(hash_contender, same_contender, g_free,
                                                (GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < plan->scenarios->len; i++) {
        const planned_scenario *where = plan->scenarios->pdata[i];
        for (guint j = 0; j < where->contenders->len; j++) {
            result_row row = row_for(where, contender_at(where, j));
            g_hash_table_insert(planned, g_memdup2(&row, sizeof row), g_hash_table_new(NULL, NULL));
        }
    }
    return planned;
}

static void require_same_inputs(const journal *self) {
    json_t *then = json_object_get(self->details, "inputs"), *digest;
    const char *what;
    json_object_foreach (then, what, digest)
        if (!json_equal(digest, json_object_get(self->plan->catalog->inputs.digests, what)))
            refuse("cannot resume %s: %s has changed since the run began. Put it back, or measure "
                   "again into a new file.",
                   self->path, what);
}

static json_t *command_line(json_t *options) {
    g_autoptr(GString) line = g_string_new("poolbench run");
    const char *name;
    json_t *array;
    json_object_foreach (options, name, array) {
        g_auto(GStrv) values = bytes_list_from_json(array);
        for (char **value = values; *value; value++) {
            g_autofree char *word = g_utf8_make_valid(*value, -1), *quoted = g_shell_quote(word);
            bool bare = g_regex_match_simple("\\A[-A-Za-z0-9_.,/:=]+\\z", word, 0, 0);
            if (!g_str_equal(name, "suite"))
                g_string_append_printf(line, " --%s", name);
            g_string_append_printf(line, " %s", bare ? word : quoted);
        }
    }
    return json_string(line->str);
}

/* A resumed run keeps what it said of the start, and takes the options that extend it. */
static void write_details(journal *self, json_t *options) {
    const plan *plan = self->plan;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%FT%TZ"), *folder = g_get_current_dir();
    g_autofree char *moment = g_date_time_format(now, "%Y%m%dT%H%M%S");
    json_auto_t *start =
        json_pack("{si so ss so sO so}", "format", RESULT_FORMAT, "run",
                  json_sprintf("%s-%04x", moment, g_random_int() & 0xffff), "started", started,
                  "folder", bytes_to_json(folder), "inputs", plan->catalog->inputs.digests,
                  "left_out", omissions_to_json(plan->omissions));
    if (plan->traces->len)
        json_object_set_new(start, "traces", traces_to_json(plan->traces));
    machine_describe(start, plan);
    json_object_update_missing(self->details, start);
    json_object_set_new(options, "seed", json_pack("[o]", json_sprintf("%u", plan->seed)));
    if (!json_equal(options, json_object_get(self->details, "options")))
        json_object_del(self->details, "final_rounds");
    json_object_update_new(self->details,
                           json_pack("{so sO si sf}", "command", command_line(options), "options",
                                     options, "rounds", plan->min_rounds, "precision",
                                     plan->precision));
    details_write(self->path, self->details);
}

journal *journal_open(const char *path, bool resume, plan *plan, json_t *options) {
    g_autofree char *details = details_path(path), *folder = g_path_get_dirname(path);
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (!exists && g_file_test(details, G_FILE_TEST_EXISTS))
        refuse("%s already exists, and the details of the run would go there; choose another --out",
               details);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        refuse("cannot make the folder %s: %s", folder, g_strerror(errno));

    journal *self = g_new(journal, 1);
    *self = (journal){path, plan, resume ? details_read(path) : NULL, .results = dataset_new(),
                      .finished = planned_contenders(plan)};
    if (resume && g_file_test(details, G_FILE_TEST_EXISTS) &&
        !json_object_get(self->details, "options"))
        refuse(
            "cannot resume %s: %s holds no plan of this release. 'poolbench compare' still reads "
            "the rows; measure the rest into a new file.",
            path, details);
    self->details = self->details ?: json_object();
    machine_add_environment(&plan->catalog->inputs);
    require_same_inputs(self);
    self->writer = resume && exists ? result_writer_resume(path, note_finished, self)
                                    : result_writer_create(path);
    write_details(self, options);
    return self;
}

void journal_close(journal *self) {
    result_writer_close(self->writer);
    g_hash_table_unref(self->finished);
    json_decref(self->details);
    dataset_free(self->results);
    g_free(self);
}
