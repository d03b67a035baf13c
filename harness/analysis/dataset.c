#include "harness/analysis/dataset.h"

#include "harness/support/values.h"

#include <math.h>

static gboolean same_contender(const void *a, const void *b) {
    return ((const contender *)a)->scenario == ((const contender *)b)->scenario &&
           setup_equal(a, b);
}

static void free_contender(void *data) {
    contender *self = data;
    g_ptr_array_unref(self->samples);
    g_free(self->medians);
    json_decref(self->counters);
    g_free(self);
}

static void free_scenario(void *data) {
    scenario *self = data;
    g_ptr_array_unref(self->contenders);
    json_decref(self->params);
    g_free(self);
}

dataset *dataset_new(void) {
    dataset self = {.scenarios = g_ptr_array_new_with_free_func(free_scenario),
                    .contenders = g_ptr_array_new_with_free_func(free_contender),
                    .details = json_array(),
                    .traces = json_object(),
                    .omissions = omissions_new(),
                    .scenario_index = g_hash_table_new(setup_hash, setup_equal),
                    .contender_index = g_hash_table_new(setup_hash, same_contender),
                    .failed_rounds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    .lists = g_string_chunk_new(1 << 16)};
    return g_memdup2(&self, sizeof self);
}

void dataset_free(dataset *self) {
    g_ptr_array_unref(self->scenarios);
    g_ptr_array_unref(self->contenders);
    json_decref(self->details);
    json_decref(self->traces);
    g_array_unref(self->omissions);
    g_hash_table_unref(self->scenario_index);
    g_hash_table_unref(self->contender_index);
    g_hash_table_unref(self->failed_rounds);
    g_string_chunk_free(self->lists);
    g_free(self);
}

static scenario *scenario_of(dataset *self, setup shared) {
    scenario *found = g_hash_table_lookup(self->scenario_index, &shared);
    if (!found) {
        scenario added = {shared, params_from_value(shared.of[AXIS_PARAMS]), g_ptr_array_new()};
        g_hash_table_add(self->scenario_index, found = g_memdup2(&added, sizeof added));
        g_ptr_array_add(self->scenarios, found);
    }
    return found;
}

static contender *contender_of(dataset *self, const result_row *row) {
    contender key = {row->setup, .name = row->setup.of[AXIS_IMPL], .compiler = row->compiler,
                     .is_floor = g_str_equal(row->role, ROLE_FLOOR),
                     .is_recorded = g_str_equal(row->role, ROLE_RECORDED)};
    key.scenario = scenario_of(self, result_row_scenario(row, &key.fixed));
    contender *found = g_hash_table_lookup(self->contender_index, &key);
    if (!found) {
        key.samples = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_add(self->contender_index, found = g_memdup2(&key, sizeof key));
        g_ptr_array_add(key.scenario->contenders, found);
        g_ptr_array_add(self->contenders, found);
    }
    return found;
}

static void add_failure(dataset *self, contender *owner, const result_row *row) {
    if (!g_hash_table_add(self->failed_rounds,
                          g_strdup_printf("%p %g %s", (void *)owner, row->round, row->run)))
        self->repeats++;
    else if (owner->failures++ == 0 || strcmp(row->status, owner->failure) < 0)
        owner->failure = g_intern_string(row->status); /* the same in any order of rows */
}

contender *dataset_add(dataset *self, const result_row *row) {
    contender *owner = contender_of(self, row);
    if (!g_str_equal(row->status, RESULT_OK)) {
        add_failure(self, owner, row);
        return owner;
    }
    bool has_shares = setup_number(&row->setup, AXIS_THREADS) > 1;
    sample *added = g_malloc(sizeof *added + metric_count * sizeof(double));
    *added =
        (sample){row->run, has_shares ? g_string_chunk_insert(self->lists, row->thread_shares) : "",
                 *row->counters ? g_string_chunk_insert_const(self->lists, row->counters) : "",
                 (int)row->round};
    for (metric each = 0; each < metric_count; each++)
        added->metrics[each] = row->metrics[each] /
                               (metrics[each].flags & METRIC_TOTAL ? row->metrics[METRIC_OPS] : 1);
    g_ptr_array_add(owner->samples, added);
    if (*row->heap_timeline && !owner->heap_timeline)
        owner->heap_timeline = g_string_chunk_insert(self->lists, row->heap_timeline);
    if (!self->first_pool && !owner->is_floor && !owner->is_recorded)
        self->first_pool = row->setup.of[AXIS_IMPL];
    return owner;
}

static void keep_traces_replayed(dataset *self) {
    json_auto_t *all = self->traces;
    self->traces = json_object();
    for (guint i = 0; i < self->scenarios->len; i++) {
        const char *name = member_text(((scenario *)self->scenarios->pdata[i])->params, "trace");
        json_object_set(self->traces, name, json_object_get(all, name));
    }
}

void dataset_keep_if(dataset *self, bool (*is_kept)(const contender *, const void *),
                     const void *data) {
    g_hash_table_remove_all(self->contender_index); /* they serve only the loading */
    g_hash_table_remove_all(self->scenario_index);
    const char *first_pool = NULL;
    for (guint i = self->contenders->len; i-- > 0;) {
        contender *each = self->contenders->pdata[i];
        if (!is_kept(each, data)) {
            g_ptr_array_remove(each->scenario->contenders, each);
            g_ptr_array_remove_index(self->contenders, i);
        } else if (each->medians && !each->is_floor && !each->is_recorded &&
                   first_pool != self->first_pool) {
            first_pool = each->setup.of[AXIS_IMPL];
        }
    }
    self->first_pool = first_pool;
    self->varying = 0;
    for (guint i = self->scenarios->len; i-- > 0;) {
        const scenario *each = self->scenarios->pdata[i];
        if (each->contenders->len == 0)
            g_ptr_array_remove_index(self->scenarios, i);
        else
            self->varying |=
                setup_differences(&each->setup, self->scenarios->pdata[self->scenarios->len - 1]);
    }
    keep_traces_replayed(self);
}

double median_of(const contender *self, metric which) {
    return self && self->medians ? self->medians->metrics[which] : NAN;
}

estimate median_with_interval(const contender *self, metric which) {
    double *values = g_new(double, self->samples->len);
    size_t count = 0;
    for (guint i = 0; i < self->samples->len; i++)
        count += isfinite(values[count] = ((sample *)self->samples->pdata[i])->metrics[which]) != 0;
    estimate result = estimate_median(values, count, 1);
    g_free(values);
    return result;
}

int contender_order(const contender *a, const contender *b) {
    return (a->is_floor - b->is_floor) ?: name_order(a->name, b->name) ?: setup_order(&a->setup, &b->setup, AXIS_BIT(AXIS_BINDING));
}

int sample_order(const sample *a, const sample *b) {
    return (a->run == b->run ? 0 : g_ascii_strcasecmp(a->run, b->run)) ?: a->round - b->round;
}

GArray *paired_log_ratios(const contender *a, const contender *b, metric which) {
    GArray *ratios = g_array_sized_new(FALSE, FALSE, sizeof(double), a->samples->len);
    for (guint i = 0, j = 0; i < a->samples->len && j < b->samples->len;) {
        const sample *first = a->samples->pdata[i], *second = b->samples->pdata[j];
        int order = sample_order(first, second);
        double ratio = log(first->metrics[which]) - log(second->metrics[which]);
        if (order == 0 && isfinite(ratio))
            g_array_append_val(ratios, ratio);
        i += order <= 0;
        j += order >= 0;
    }
    return ratios;
}
