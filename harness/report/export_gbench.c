#include "harness/report/export.h"
#include "harness/report/wording.h"

/* Such as "flat/inline/fill/size:256/counting:plain/allocator:jemalloc/threads:1". A dashboard
 * follows a name from run to run, so a condition is in it only to tell two scenarios apart. */
static char *benchmark_name(const dataset *results, const contender *subject) {
    const setup *where = &subject->scenario->setup;
    g_autoptr(GString) name = g_string_new(NULL);
    g_string_printf(name, "%s/%s/%s", subject->name, setup_text(&subject->setup, AXIS_BINDING),
                    setup_text(where, AXIS_WORKLOAD));
    g_autofree char *params = g_strdup(setup_text(where, AXIS_PARAMS));
    if (*params)
        g_string_append_printf(name, "/%s", g_strdelimit(g_strdelimit(params, " ", '/'), "=", ':'));
    axis_set named = axes_with(AXIS_IS_LIST) | (axes_with(AXIS_CONDITION) & results->varying);
    for (axis each = 0; each < AXIS_COUNT; each++)
        if (named & AXIS_BIT(each) && where->of[each])
            g_string_append_printf(name, "/%s:%s", axes[each].name, where->of[each]);
    return word_printable(name->str);
}

/* The samples' threads run throughout, and only their elapsed time is measured: it is both times.
 */
static json_t *run_of(const contender *subject, const char *name, const sample *figures) {
    double cost = figures->metrics[METRIC_COST];
    json_t *run = json_pack("{ss ss si si sf sf ss}", "name", name, "run_name", name, "repetitions",
                            (int)subject->samples->len, "threads",
                            (int)setup_number(&subject->setup, AXIS_THREADS), "real_time", cost,
                            "cpu_time", cost, "time_unit", "ns");
    json_object_set_new(run, "items_per_second", json_real(figures->metrics[METRIC_THROUGHPUT]));
    for (metric each = 0; each < metric_count; each++) {
        g_autofree char *key = export_metric_name(each);
        if (metrics[each].table)
            json_object_set_new(run, key, json_real(figures->metrics[each]));
    }
    return run;
}

/* Takes `more`. */
static void print_run(json_t *run, json_t *more, const char **separator, FILE *out) {
    json_object_update_new(run, more);
    fputs(*separator, out);
    json_dumpf(run, out, JSON_REAL_PRECISION(9));
    *separator = ",\n";
}

static void print_contender(const contender *subject, const char *name, int family,
                            const char **separator, FILE *out) {
    for (guint i = 0; i <= subject->samples->len; i++) {
        bool is_median = i == subject->samples->len;
        const sample *each = is_median ? subject->medians : subject->samples->pdata[i];
        json_auto_t *run = run_of(subject, name, each);
        json_object_update_new(
            run, json_pack("{si si}", "family_index", family, "per_family_instance_index", 0));
        print_run(run,
                  is_median
                      ? json_pack("{ss+ ss ss ss si}", "name", name, "_median", "run_type",
                                  "aggregate", "aggregate_name", "median", "aggregate_unit", "time",
                                  "iterations", (int)i)
                      : json_pack("{ss si sI}", "run_type", "iteration", "repetition_index", (int)i,
                                  "iterations", (json_int_t)each->metrics[METRIC_OPS]),
                  separator, out);
    }
}

void export_gbench(const dataset *results, FILE *out) {
    const json_t *details = json_array_get(results->details, 0);
    const setup *first = results->scenarios->pdata[0];
    g_autofree char *host = word_printable(setup_text(first, AXIS_HOST));
    json_auto_t *context =
        json_pack("{sO* ss ss sO* s[]}", "date", json_object_get(details, "started"), "host_name",
                  host, "executable", "poolbench", "num_cpus",
                  json_object_get(json_object_get(details, "machine"), "cpus"), "caches");
    fputs("{\"context\": ", out);
    json_dumpf(context, out, 0);
    fputs(",\n\"benchmarks\": [", out);
    const char *separator = "\n";
    for (guint i = 0; i < results->contenders->len; i++) {
        const contender *each = results->contenders->pdata[i];
        g_autofree char *name = benchmark_name(results, each);
        if (each->medians)
            print_contender(each, name, (int)i, &separator, out);
    }
    fputs("\n]}\n", out);
}
