/* From a sample's slices to its cost: which of them count, and whether it has a rare cost. */
#pragma once

#include "harness/sample/team.h"

typedef struct {
    bool is_threaded;
    double usual; /* the seconds of the latest undisturbed slice; to begin with, a guess */

    timing all, kept;
    double recent[2];     /* the seconds of the two latest slices that were kept */
    unsigned stalls;      /* slices much longer than both their neighbours ... */
    double stall_seconds; /* ... by this much in all */
} slice_totals;

void slices_add(slice_totals *self, timing slice);

/* Of the slices that were kept, or of all if none was. Time that was lost is taken out. */
timing slices_total(const slice_totals *self);
