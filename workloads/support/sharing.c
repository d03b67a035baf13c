#include "workloads/support/sharing.h"

static uint64_t toll;

void toll_tear_down(void *state, const workload_task *task) {
    (void)state, (void)task;
    arpool_settle();
    __atomic_fetch_add(&toll, fresh_deaths, __ATOMIC_RELAXED);
    fresh_deaths = 0;
}

void toll_require(uint64_t made) {
    fresh_deaths = __atomic_exchange_n(&toll, 0, __ATOMIC_RELAXED);
    fresh_require_deaths(made);
}

void *workload_pages(size_t bytes) {
    bytes += -bytes % WORKLOAD_PAGE;
    void *pages = aligned_alloc(WORKLOAD_PAGE, bytes);
    workload_require(pages, "out of memory");
    return memset(pages, 0, bytes);
}
