#include <arpool/pools/baseline.h>

#include "pools/paged/table.h"

static page_policy policy = {PAGED_POLICY_FIELDS, .page_size = 4096};

ARPOOL_THREAD_LOCAL arpool_paged arpool_baseline_thread = {.policy = &policy};

static const char *configure(const char *setting, long value) {
    return paged_configure(&policy, setting, value, SMALLEST_PAGE);
}

const arpool_plugin arpool_baseline_pool = {
    PAGED_POOL_FIELDS,
    .name = "baseline",
    .promises = PAGED_PROMISES | ARPOOL_PROMISE_NEWEST_FIRST,
    .summary = "Apple's design before coalescing: linked 4 KiB pages",
    .configure = configure,
};
