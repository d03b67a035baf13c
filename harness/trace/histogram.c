#include "harness/trace/histogram.h"

static json_int_t bin_high(int bin) {
    return ((json_int_t)1 << bin) / 2;
}

json_t *histogram_to_json(const histogram *self) {
    int first = 0, end = G_N_ELEMENTS(self->counts);
    while (end > 0 && self->counts[end - 1] == 0)
        end--;
    while (first < end && self->counts[first] == 0)
        first++;
    json_t *bins = json_array();
    for (int bin = first; bin < end; bin++)
        json_array_append_new(bins, json_pack("{sI sI sI}", "low", bin ? bin_high(bin - 1) + 1 : 0,
                                              "high", bin_high(bin), "count", self->counts[bin]));
    return bins;
}
