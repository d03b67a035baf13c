#include "harness/analysis/dataset.h"

#include <math.h>
#include <string.h>

double cost_of(const contender *self) {
    return self ? sample_figure(self->typical, FIGURE_COST) : NAN;
}

int name_order(const char *a, const char *b) {
    if (a == b)
        return 0;
    g_autofree char *first = g_ascii_strdown(a, -1), *second = g_ascii_strdown(b, -1);
    return strverscmp(first, second);
}

int scenario_order(const scenario *a, const scenario *b) {
    int order = name_order(a->workload, b->workload);
    order = order ? order : name_order(a->params, b->params);
    order = order ? order : name_order(a->counting, b->counting);
    order = order ? order : name_order(a->allocator, b->allocator);
    return order ? order : a->threads - b->threads;
}

int contender_order(const contender *a, const contender *b) {
    int order = is_floor(a->impl) - is_floor(b->impl);
    order = order ? order : name_order(a->impl, b->impl);
    return order ? order : name_order(a->binding, b->binding);
}

GArray *paired_log_ratios(const contender *a, const contender *b) {
    GArray *ratios = g_array_sized_new(FALSE, FALSE, sizeof(double), a->samples->len);
    for (guint i = 0, j = 0; i < a->samples->len && j < b->samples->len;) {
        const sample *first = a->samples->pdata[i], *second = b->samples->pdata[j];
        int order = sample_order(first, second);
        if (order == 0) {
            double ratio =
                log(sample_figure(first, FIGURE_COST)) - log(sample_figure(second, FIGURE_COST));
            g_array_append_val(ratios, ratio);
        }
        i += order <= 0;
        j += order >= 0;
    }
    return ratios;
}
