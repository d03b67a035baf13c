#include "harness/report/chart.h"
#include "harness/report/charts.h"
#include "harness/report/wording.h"
#include "harness/support/values.h"

/* By name, since every shard of a run describes the same traces. */
static json_t *described_traces(const dataset *results) {
    json_t *traces = json_object();
    for (size_t i = 0; i < json_array_size(results->details); i++) {
        const json_t *listed = json_object_get(json_array_get(results->details, i), "traces");
        for (size_t j = 0; j < json_array_size(listed); j++) {
            json_t *trace = json_array_get(listed, j);
            json_object_set(traces, member_text(trace, "name"), trace);
        }
    }
    return traces;
}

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

static void add_histogram(json_t *charts, json_t *traces, const char *key, chart drawn) {
    const char *name;
    json_t *trace;
    json_object_foreach (traces, name, trace) {
        add_bins(&drawn, name, json_object_get(trace, key));
    }
    chart_finish(&drawn, charts);
}

static void add_coalescing(json_t *charts, json_t *traces) {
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
    chart_finish(&drawn, charts);
}

void charts_add_traces(json_t *charts, const dataset *results) {
    json_auto_t *traces = described_traces(results);
    add_histogram(charts, traces, "pool_sizes",
                  (chart){
                      .name = "trace-pool-sizes",
                      .kind = CHART_BARS,
                      .title = "Pool sizes in the traces",
                      .caption = "",
                      .place_label = "autoreleases",
                      .value_label = "share of pools (%)",
                  });
    add_histogram(charts, traces, "depths",
                  (chart){
                      .name = "trace-depths",
                      .kind = CHART_BARS,
                      .title = "Nesting in the traces",
                      .caption = "The outermost pool has depth 1.",
                      .place_label = "depth",
                      .value_label = "share of pools (%)",
                  });
    add_histogram(charts, traces, "repeat_distances",
                  (chart){
                      .name = "trace-repeat-distances",
                      .kind = CHART_BARS,
                      .title = "Distance between repeats in the traces",
                      .caption = "A repeat autoreleases an object that is still pending.",
                      .place_label = "autoreleases since the last",
                      .value_label = "share of repeats (%)",
                  });
    add_coalescing(charts, traces);
}
