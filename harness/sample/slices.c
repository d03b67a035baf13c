#include "harness/sample/slices.h"

#include <math.h>

#define LONGEST_INTERRUPT 150e-6
#define LONG_SLICE 1e-3 /* too long to keep clear of the timer */
#define SHORTEST_STALL 40e-6

static void add_timing(timing *total, timing slice) {
    total->seconds += slice.seconds - slice.lost;
    total->ops += slice.ops;
}

/* A slice that the machine disturbed is left out, unless it is so long that it must also hold a
 * rare cost of the contender's own. While one of several threads is kept from its CPU, the others
 * wait or run unhindered, so such a slice never counts. */
static bool is_kept(slice_totals *self, timing slice) {
    if (!slice.lost && !slice.has_tick) {
        self->usual = slice.seconds;
        return true;
    }
    if (slice.lost && self->is_threaded)
        return false;
    return self->usual > LONG_SLICE ||
           slice.seconds - slice.lost > 1.5 * self->usual + LONGEST_INTERRUPT;
}

void slices_add(slice_totals *self, timing slice) {
    if (slice.lost < 0.02 * slice.seconds) /* threads never start at quite the same time */
        slice.lost = 0;
    add_timing(&self->all, slice);
    if (!is_kept(self, slice))
        return;
    add_timing(&self->kept, slice);
    double seconds = slice.seconds - slice.lost, neighbour = fmax(self->recent[0], seconds);
    if (self->recent[1] > 1.4 * neighbour && self->recent[1] > neighbour + SHORTEST_STALL) {
        self->stalls++;
        self->stall_seconds += self->recent[1] - neighbour;
    }
    self->recent[0] = self->recent[1];
    self->recent[1] = seconds;
}

timing slices_total(const slice_totals *self) {
    return self->kept.ops ? self->kept : self->all;
}
