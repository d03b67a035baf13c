#include "harness/analysis/dataset.h"

#include "harness/analysis/pool_name.h"
#include "harness/results/details.h"
#include "harness/results/reader.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

#include <math.h>

static void add_row(const result_row *row, void *self) {
    dataset_add(self, row);
}

static void add_details(dataset *self, json_t *details) {
    for (size_t i = 0; i < json_array_size(self->details); i++)
        if (json_equal(details, json_array_get(self->details, i)))
            return;
    json_array_append(self->details, details);
    omissions_add_json(self->omissions, json_object_get(details, "left_out"));
    const json_t *traces = json_object_get(details, "traces");
    for (size_t i = 0; i < json_array_size(traces); i++)
        json_object_set(self->traces, member_text(json_array_get(traces, i), "name"),
                        json_array_get(traces, i));
}

static int sort_scenarios(const void *a, const void *b) {
    return setup_order(*(setup *const *)a, *(setup *const *)b, ~0U);
}

static int sort_contenders(const void *first, const void *second) {
    const contender *a = *(contender *const *)first, *b = *(contender *const *)second;
    return sort_scenarios(&a->scenario, &b->scenario) ?: contender_order(a, b);
}

static int sort_samples(const void *a, const void *b) {
    return sample_order(*(sample *const *)a, *(sample *const *)b);
}

static void drop_repeats(dataset *self, contender *owner) {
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
        if (each->metrics[METRIC_COST] != last->metrics[METRIC_COST])
            refuse("run '%s' has two results for round %d of %s/%s on '%s': %.9g and %.9g ns. "
                   "Was an edited copy given with its original?",
                   each->run, each->round, owner->name, owner->setup.of[AXIS_BINDING],
                   setup_describe(&owner->setup, 0), last->metrics[METRIC_COST],
                   each->metrics[METRIC_COST]);
        self->repeats++;
        g_free(each);
    }
    g_ptr_array_set_size(samples, (int)kept);
}

static sample *take_medians(const GPtrArray *samples) {
    if (samples->len == 0)
        return NULL;
    sample *medians = g_malloc0(sizeof *medians + metric_count * sizeof(double));
    double *values = g_new(double, samples->len);
    for (metric which = 0; which < metric_count; which++) {
        size_t count = 0;
        for (guint i = 0; i < samples->len && !(metrics[which].flags & METRIC_NO_MEDIAN); i++)
            count += isfinite(values[count] = ((sample *)samples->pdata[i])->metrics[which]) != 0;
        medians->metrics[which] = median(values, count);
    }
    g_free(values);
    /* Medians of shares would not add up, so these are those of the round nearest the median. */
    double nearest = INFINITY;
    for (guint i = 0; i < samples->len; i++) {
        const sample *each = samples->pdata[i];
        double distance = fabs(each->metrics[METRIC_COST] - medians->metrics[METRIC_COST]);
        if (distance < nearest)
            medians->thread_shares = each->thread_shares;
        nearest = fmin(nearest, distance);
    }
    return medians;
}

static void add_counters(json_t *by_name, const char *text) {
    json_auto_t *counters = params_from_value(text);
    const char *name;
    json_t *value;
    json_object_foreach (counters, name, value) {
        if (!json_object_get(by_name, name))
            json_object_set_new(by_name, name, json_array());
        json_array_append_new(json_object_get(by_name, name), json_real(value_as_number(value)));
    }
}

static double median_of_array(const json_t *numbers) {
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < json_array_size(numbers); i++)
        g_array_append_vals(values, &(double){json_real_value(json_array_get(numbers, i))}, 1);
    return median((double *)values->data, values->len);
}

static json_t *take_counter_medians(const GPtrArray *samples) {
    json_auto_t *by_name = json_object();
    for (guint i = 0; i < samples->len; i++)
        if (*((sample *)samples->pdata[i])->counters)
            add_counters(by_name, ((sample *)samples->pdata[i])->counters);
    json_t *medians = json_object_size(by_name) ? json_object() : NULL, *all;
    const char *name;
    json_object_foreach (by_name, name, all) {
        json_object_set_new(medians, name, json_real(median_of_array(all)));
    }
    return medians;
}

/* Such as "flat@gcc-3fa9c2". */
static const char *name_with_build(const contender *self) {
    g_autofree char *binaries = g_strconcat(setup_text(&self->setup, AXIS_BUILD),
                                            setup_text(&self->setup, AXIS_PLUGIN), NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, binaries, -1);
    g_autofree char *name =
        g_strdup_printf("%s@%.*s%s%.6s", self->name, (int)strcspn(self->compiler, " "),
                        self->compiler, *self->compiler ? "-" : "", digest);
    return g_intern_string(name);
}

static void name_builds_apart(dataset *self) {
    g_autoptr(GHashTable) first_of = g_hash_table_new(NULL, NULL),
                          several = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->contenders->len; i++) {
        contender *each = self->contenders->pdata[i];
        const contender *first = g_hash_table_lookup(first_of, each->name);
        if (!first)
            g_hash_table_insert(first_of, (char *)each->name, each);
        else if (setup_differences(&first->setup, &each->setup) & AXES_OF_BUILD)
            g_hash_table_add(several, (char *)each->name);
    }
    for (guint i = 0; i < self->contenders->len; i++) {
        contender *each = self->contenders->pdata[i];
        if (g_hash_table_contains(several, each->name))
            each->name = name_with_build(each);
    }
}

dataset *dataset_load(const char *const *paths) {
    dataset *self = dataset_new();
    for (const char *const *path = paths; *path; path++) {
        json_auto_t *details = details_read(*path);
        results_read(*path, details, add_row, self);
        add_details(self, details);
    }
    if (self->scenarios->len == 0)
        refuse("%s has a header but no results", paths[0]);

    name_builds_apart(self);
    g_ptr_array_sort(self->scenarios, sort_scenarios);
    g_ptr_array_sort(self->contenders, sort_contenders);
    for (guint i = 0; i < self->scenarios->len; i++) {
        scenario *each = self->scenarios->pdata[i];
        self->varying |= setup_differences(&each->setup, self->scenarios->pdata[0]);
        g_ptr_array_sort(each->contenders, sort_contenders);
    }
    for (guint i = 0; i < self->contenders->len; i++) {
        contender *each = self->contenders->pdata[i];
        drop_repeats(self, each);
        each->medians = take_medians(each->samples);
        each->counters = take_counter_medians(each->samples);
    }
    return self;
}

metric dataset_choose_metric(const dataset *self, const char *name) {
    static const char *const names[] = {"time", "instructions", "cycles", NULL};
    int position = name ? choose("metric", name, names, "--metric") : 0;
    if (position == 0)
        return METRIC_COST;
    metric chosen = metric_named(names[position]);
    for (guint i = 0; i < self->contenders->len; i++)
        if (!isnan(median_of(self->contenders->pdata[i], chosen)))
            return chosen;
    refuse("--metric %s: the results have none. 'poolbench run --measure instructions' counts "
           "instructions on any machine; cycles need the CPU's counters.",
           names[position]);
}
