#include "harness/sample/timeline.h"

#include <glib.h>
#include <inttypes.h>

typedef struct timeline_stretch stretch;

static stretch joined(stretch first, stretch second) {
    return (stretch){second.low.bytes < first.low.bytes ? second.low : first.low,
                     second.high.bytes >= first.high.bytes ? second.high : first.high};
}

void timeline_add(timeline *self, uint64_t autoreleases, int64_t bytes) {
    if (self->readings >> self->doublings == TIMELINE_STRETCHES) {
        for (size_t i = 0; i < TIMELINE_STRETCHES / 2; i++)
            self->stretches[i] = joined(self->stretches[2 * i], self->stretches[2 * i + 1]);
        self->doublings++;
    }
    heap_reading reading = {self->readings++, autoreleases, bytes};
    stretch *last = &self->stretches[reading.index >> self->doublings], alone = {reading, reading};
    *last = reading.index % (UINT64_C(1) << self->doublings) ? joined(*last, alone) : alone;
}

static void append_reading(GString *text, heap_reading reading) {
    g_string_append_printf(text, "%s%" PRIu64 " %" PRId64, text->len ? " " : "",
                           reading.autoreleases, reading.bytes);
}

char *timeline_text(const timeline *self) {
    GString *text = g_string_new(NULL);
    for (uint64_t i = 0; i << self->doublings < self->readings; i++) {
        heap_reading low = self->stretches[i].low, high = self->stretches[i].high;
        append_reading(text, low.index < high.index ? low : high);
        if (low.index != high.index)
            append_reading(text, low.index < high.index ? high : low);
    }
    return g_string_free(text, FALSE);
}
