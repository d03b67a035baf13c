#include "harness/report/charts.h"
#include "harness/report/wording.h"
#include "harness/support/values.h"

static void add_bins(chart *drawn, const char *panel, const json_t *bins) {
    double total = 0;
    for (size_t i = 0; i < json_array_size(bins); i++)
        total += member_number(json_array_get(bins, i), "count");
    for (size_t i = 0; i < json_array_size(bins); i++) {
        const json_t *bin = json_array_get(bins, i);
        g_autofree char *low = word_count(member_number(bin, "low"));
        g_autofree char *high = word_count(member_number(bin, "high"));
        json_t *range =
            g_str_equal(low, high) ? json_string(low) : json_sprintf("%s–%s", low, high);
        chart_add(drawn, panel, NULL, range, 100 * member_number(bin, "count") / total);
    }
}

static void add_histogram(chart_set *self, json_t *traces, const char *key, chart drawn) {
    const char *name;
    json_t *trace;
    json_object_foreach (traces, name, trace) {
        add_bins(&drawn, name, json_object_get(trace, key));
    }
    chart_finish(&drawn, self->for_paper, self->charts);
}

static void add_coalescing(chart_set *self, json_t *traces) {
    chart drawn = {
        .name = "trace-coalescing",
        .kind = CHART_BARS,
        .title = "What coalescing would save",
        .caption = "Autoreleases that would join an entry near the top of their pool.",
        .place_label = "look-back (entries)",
        .value_label = "share of autoreleases (%)",
    };
    const char *name, *look_back;
    json_t *trace, *share;
    json_object_foreach (traces, name, trace) {
        json_object_foreach (json_object_get(trace, "coalesced"), look_back, share) {
            chart_add(&drawn, name, NULL, chart_text(look_back), 100 * json_number_value(share));
        }
    }
    chart_finish(&drawn, self->for_paper, self->charts);
}

void charts_add_traces(chart_set *self) {
    static const struct {
        const char *key, *name, *title, *caption, *place_label, *value_label;
    } histograms[] = {
        {"pool_sizes", "trace-pool-sizes", "Pool sizes in the traces", "", "autoreleases",
         "share of pools (%)"},
        {"depths", "trace-depths", "Nesting in the traces", "The outermost pool has depth 1.",
         "depth", "share of pools (%)"},
        {"repeat_distances", "trace-repeat-distances", "Distance between repeats in the traces",
         "A repeat autoreleases an object that is still pending.", "autoreleases since the last",
         "share of repeats (%)"},
        {"object_sizes", "trace-object-sizes", "Object sizes in the traces", "", "bytes",
         "share of objects (%)"},
        {"lifetimes", "trace-lifetimes", "Lifetimes in the traces",
         "Of the objects that died before the program ended.", "objects made meanwhile",
         "share of deaths (%)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(histograms); i++)
        add_histogram(self, self->compared->results->traces, histograms[i].key,
                      (chart){histograms[i].name, CHART_BARS, histograms[i].title,
                              histograms[i].caption, histograms[i].place_label,
                              .value_label = histograms[i].value_label});
    add_coalescing(self, self->compared->results->traces);
}
