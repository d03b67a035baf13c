#include <arpool/pools/dedup.h>

#include "pools/paged/table.h"

unsigned arpool_dedup_look_back = 4;

static page_policy policy = {PAGED_POLICY_FIELDS, .page_size = 4096};

ARPOOL_THREAD_LOCAL arpool_paged arpool_dedup_thread = {.policy = &policy};

static const char *configure(const char *setting, long value) {
    if (strcmp(setting, "look-back") != 0)
        return paged_configure(&policy, setting, value, SMALLEST_PAGE);
    if (value < 0 || value > 64)
        return "look-back must be from 0 to 64";
    arpool_dedup_look_back = (unsigned)value;
    return NULL;
}

const arpool_plugin arpool_dedup_pool = {
    PAGED_POOL_FIELDS,
    .name = "dedup",
    .summary = "what Apple ships today: baseline, with repeats of a recent object in one slot",
    .promises = PAGED_PROMISES, /* not newest first: a repeat moves its object's older entries up */
    .configure = configure,
};
