#include "tests/trace/simulate.h"

#include <glib.h>

typedef struct {
    const trace *trace;
    bool newest_first, is_safe;
    size_t *counts, *fields; /* by birth */
    GArray *entries;
    size_t *entries_below; /* by level */
    size_t births, deaths, autoreleases;
} simulation;

static bool require(simulation *self, bool condition) {
    return self->is_safe &= condition;
}

static bool require_alive(simulation *self, size_t object) {
    return require(self, object < self->births && self->counts[object] > 0);
}

static void release(simulation *self, size_t object) {
    if (!require_alive(self, object) || --self->counts[object] > 0)
        return;
    self->deaths++;
    for (size_t i = self->fields[object]; require(self, i < self->trace->field_count) &&
                                          self->trace->fields[i] != TRACE_END_OF_FIELDS;
         i++)
        release(self, self->trace->fields[i]);
}

static void drain(simulation *self, size_t level) {
    size_t first = self->entries_below[level], end = self->entries->len;
    for (size_t i = first; i < end; i++)
        release(self,
                g_array_index(self->entries, size_t, self->newest_first ? first + end - 1 - i : i));
    g_array_set_size(self->entries, first);
}

static void take_object_step(simulation *self, const trace_step *step) {
    size_t number = step->number;
    if (step->kind == STEP_BIRTH) {
        if (!require(self, self->births < self->trace->births && step[1].kind == STEP_FIELDS))
            return;
        self->fields[self->births] = step[1].number;
        self->counts[self->births++] = 1;
    } else if (step->kind == STEP_RELEASE) {
        release(self, number);
    } else if (step->kind == STEP_RETAIN && require_alive(self, number)) {
        self->counts[number]++;
    } else if (step->kind == STEP_AUTORELEASE && require_alive(self, number)) {
        g_array_append_val(self->entries, number);
    }
}

/* Returns the STEP_RETURN that ends them. Pools below `floor` are being drained. */
static const trace_step *take_steps(simulation *self, const trace_step *step, size_t floor,
                                    size_t *depth) {
    for (; require(self, step < self->trace->steps + self->trace->step_count); step++) {
        size_t number = step->number;
        if (step->kind == STEP_RETURN)
            break;
        if (step->kind == STEP_AUTORELEASE || step->kind == STEP_AUTORELEASE_LIVE)
            self->autoreleases += require(self, *depth > 0);
        if (step->kind == STEP_AUTORELEASE_LIVE) {
            require(self, number < self->trace->live_count);
        } else if (step->kind == STEP_PUSH) {
            if (require(self, number == *depth && number < self->trace->level_count))
                self->entries_below[(*depth)++] = self->entries->len;
        } else if (step->kind > STEP_RETURN) {
            take_object_step(self, step);
        } else if (require(self, number >= floor && number < *depth)) {
            if (step->kind == STEP_DRAIN)
                step = take_steps(self, step + 1, *depth, depth);
            drain(self, *depth = number);
        }
    }
    return step;
}

bool steps_are_safe(const trace *recorded, bool newest_first) {
    simulation self = {recorded,
                       newest_first,
                       true,
                       g_new0(size_t, recorded->births + 1),
                       g_new0(size_t, recorded->births + 1),
                       g_array_new(FALSE, FALSE, sizeof(size_t)),
                       .entries_below = g_new0(size_t, recorded->level_count + 1)};
    size_t depth = 0;
    const trace_step *end = take_steps(&self, recorded->steps, 0, &depth);
    require(&self, self.deaths == recorded->deaths);
    if (recorded->births)
        end = take_steps(&self, end + 1, 0, &depth);
    g_free(self.counts);
    g_free(self.fields);
    g_free(self.entries_below);
    g_array_unref(self.entries);
    return self.is_safe && depth == 0 && end == recorded->steps + recorded->step_count - 1 &&
           self.deaths == recorded->births && self.autoreleases == recorded->autoreleases;
}
