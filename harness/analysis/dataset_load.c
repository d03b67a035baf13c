#include "harness/analysis/dataset.h"

#include "harness/results/details.h"
#include "harness/support/message.h"

#include <string.h>

typedef struct {
    dataset *dataset;
    GHashTable *scenarios, *contenders;
    GPtrArray *failed; /* of failed_round */
    size_t rows;
} loader;

typedef struct {
    contender *contender;
    const char *run, *status;
    int round;
} failed_round;

static guint hash_addresses(const void *a, const void *b, const void *c) {
    return (g_direct_hash(a) * 1000003 + g_direct_hash(b)) * 1000003 + g_direct_hash(c);
}

static guint hash_scenario(const void *key) {
    const scenario *self = key;
    return hash_addresses(self->workload, self->params, self->host) * 31 +
           hash_addresses(self->counting, self->allocator, GINT_TO_POINTER(self->threads));
}

static gboolean same_scenario(const void *first, const void *second) {
    const scenario *a = first, *b = second;
    return a->workload == b->workload && a->params == b->params && a->counting == b->counting &&
           a->allocator == b->allocator && a->host == b->host && a->threads == b->threads;
}

static guint hash_contender(const void *key) {
    const contender *self = key;
    return hash_addresses(self->scenario, self->impl, self->binding);
}

static gboolean same_contender(const void *first, const void *second) {
    const contender *a = first, *b = second;
    return a->scenario == b->scenario && a->impl == b->impl && a->binding == b->binding;
}

static void free_contender(void *data) {
    contender *self = data;
    g_ptr_array_unref(self->samples);
    g_free(self->typical);
    g_free(self);
}

static void free_scenario(void *data) {
    g_ptr_array_unref(((scenario *)data)->contenders);
    g_free(data);
}

static scenario *scenario_of(loader *self, const result_row *row) {
    scenario key = {row->workload,  row->params, row->counting,
                    row->allocator, row->host,   .threads = (int)row->threads};
    scenario *found = g_hash_table_lookup(self->scenarios, &key);
    if (!found) {
        key.contenders = g_ptr_array_new_with_free_func(free_contender);
        g_hash_table_add(self->scenarios, found = g_memdup2(&key, sizeof key));
        g_ptr_array_add(self->dataset->scenarios, found);
    }
    return found;
}

static contender *contender_of(loader *self, const result_row *row) {
    contender key = {.scenario = scenario_of(self, row), row->impl, row->binding};
    contender *found = g_hash_table_lookup(self->contenders, &key);
    if (!found) {
        key.samples = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_add(self->contenders, found = g_memdup2(&key, sizeof key));
        g_ptr_array_add(key.scenario->contenders, found);
    }
    return found;
}

static void add_row(const result_row *row, void *data) {
    loader *self = data;
    contender *owner = contender_of(self, row);
    self->rows++;
    if (!g_str_equal(row->status, RESULT_OK)) {
        failed_round failed = {owner, row->run, row->status, (int)row->round};
        g_ptr_array_add(self->failed, g_memdup2(&failed, sizeof failed));
        return;
    }
    sample *added = sample_new(row);
    if (row->threads > 1)
        added->thread_shares = g_string_chunk_insert(self->dataset->shares, row->thread_shares);
    g_ptr_array_add(owner->samples, added);
    if (!self->dataset->first_pool && !is_floor(row->impl))
        self->dataset->first_pool = row->impl;
}

static int sort_scenarios(const void *first, const void *second) {
    const scenario *a = *(scenario *const *)first, *b = *(scenario *const *)second;
    int order = scenario_order(a, b);
    return order ? order : name_order(a->host, b->host);
}

static int sort_contenders(const void *a, const void *b) {
    return contender_order(*(contender *const *)a, *(contender *const *)b);
}

static int sort_samples(const void *a, const void *b) {
    return sample_order(*(sample *const *)a, *(sample *const *)b);
}

static int sort_failed(const void *first, const void *second) {
    const failed_round *a = *(failed_round *const *)first, *b = *(failed_round *const *)second;
    if (a->contender != b->contender)
        return (guintptr)a->contender < (guintptr)b->contender ? -1 : 1;
    int order = strcmp(a->status, b->status);
    order = order ? order : strcmp(a->run, b->run);
    return order ? order : a->round - b->round;
}

static void count_failures(loader *self) {
    g_ptr_array_sort(self->failed, sort_failed);
    for (guint i = 0; i < self->failed->len; i++) {
        const failed_round *failed = self->failed->pdata[i];
        if (i > 0 && sort_failed(&failed, &self->failed->pdata[i - 1]) == 0)
            self->dataset->repeats++;
        else if (failed->contender->failures++ == 0)
            failed->contender->failure = failed->status;
    }
}

static void settle_samples(dataset *self, contender *owner) {
    GPtrArray *samples = owner->samples;
    g_ptr_array_sort(samples, sort_samples);
    guint kept = 0;
    for (guint i = 0; i < samples->len; i++) {
        sample *each = g_steal_pointer(&samples->pdata[i]);
        const sample *last = kept ? samples->pdata[kept - 1] : NULL;
        if (!last || sample_order(last, each) != 0) {
            samples->pdata[kept++] = each;
            continue;
        }
        double cost = sample_figure(each, FIGURE_COST), other = sample_figure(last, FIGURE_COST);
        if (cost != other)
            refuse("run '%s' has two results for round %d of %s/%s on '%s %s': %.9g and %.9g ns. "
                   "Was an edited copy given with its original?",
                   each->run, each->round, owner->impl, owner->binding, owner->scenario->workload,
                   owner->scenario->params, other, cost);
        self->repeats++;
        g_free(each);
    }
    g_ptr_array_set_size(samples, (int)kept);
    owner->typical = sample_of_medians(samples);
}

static axes differing_axes(const scenario *a, const scenario *b) {
    return (a->counting != b->counting) * AXIS_COUNTING |
           (a->allocator != b->allocator) * AXIS_ALLOCATOR |
           (a->threads != b->threads) * AXIS_THREADS | (a->host != b->host) * AXIS_HOST;
}

static void settle(dataset *self) {
    g_ptr_array_sort(self->scenarios, sort_scenarios);
    for (guint i = 0; i < self->scenarios->len; i++) {
        scenario *each = self->scenarios->pdata[i];
        self->varying |= differing_axes(each, self->scenarios->pdata[0]);
        g_ptr_array_sort(each->contenders, sort_contenders);
        for (guint j = 0; j < each->contenders->len; j++)
            settle_samples(self, each->contenders->pdata[j]);
    }
}

static void add_details(dataset *self, json_t *details) {
    for (size_t i = 0; details && i < json_array_size(self->details); i++)
        if (json_equal(details, json_array_get(self->details, i))) {
            json_decref(details);
            return;
        }
    if (details)
        json_array_append_new(self->details, details);
}

dataset *dataset_load(const char *const *paths) {
    dataset *self = g_new(dataset, 1);
    *self = (dataset){.scenarios = g_ptr_array_new_with_free_func(free_scenario),
                      .details = json_array(),
                      .reader = result_reader_new(),
                      .shares = g_string_chunk_new(1 << 16)};
    g_autoptr(GHashTable) scenarios = g_hash_table_new(hash_scenario, same_scenario);
    g_autoptr(GHashTable) contenders = g_hash_table_new(hash_contender, same_contender);
    g_autoptr(GPtrArray) failed = g_ptr_array_new_with_free_func(g_free);
    loader loading = {self, scenarios, contenders, failed, 0};
    for (const char *const *path = paths; *path; path++) {
        result_reader_read(self->reader, *path, add_row, &loading);
        add_details(self, details_read(*path));
    }
    if (loading.rows == 0)
        refuse("%s has a header but no results", paths[0]);
    count_failures(&loading);
    settle(self);
    return self;
}

void dataset_free(dataset *self) {
    g_ptr_array_unref(self->scenarios);
    json_decref(self->details);
    result_reader_free(self->reader);
    g_string_chunk_free(self->shares);
    g_free(self);
}
