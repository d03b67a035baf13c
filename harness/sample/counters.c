#include "harness/sample/counters.h"

#include <linux/perf_event.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

const char *const counter_names[COUNTERS] = {"cycles",        "instructions", "cache_misses",
                                             "branch_misses", "page_faults",  "context_switches"};

static const uint64_t events[HARDWARE_COUNTERS] = {
    PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_CACHE_MISSES,
    PERF_COUNT_HW_BRANCH_MISSES};

counter_set counters_open(void) {
    counter_set set = {0};
    for (int i = 0; i < HARDWARE_COUNTERS; i++) {
        /* User space only: that is what an unprivileged process may count. */
        struct perf_event_attr event = {.size = sizeof event,
                                        .type = PERF_TYPE_HARDWARE,
                                        .config = events[i],
                                        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                       PERF_FORMAT_TOTAL_TIME_RUNNING,
                                        .disabled = 1,
                                        .inherit = 1,
                                        .exclude_kernel = 1,
                                        .exclude_hv = 1};
        set.descriptors[i] =
            (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    }
    return set;
}

static void switch_counting(counter_set *set, unsigned long request, long sign) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    set->page_faults += sign * (usage.ru_minflt + usage.ru_majflt);
    set->context_switches += sign * (usage.ru_nvcsw + usage.ru_nivcsw);
    for (int i = 0; i < HARDWARE_COUNTERS; i++)
        if (set->descriptors[i] >= 0)
            ioctl(set->descriptors[i], request, 0);
}

void counters_resume(counter_set *set) {
    switch_counting(set, PERF_EVENT_IOC_ENABLE, -1);
}

void counters_pause(counter_set *set) {
    switch_counting(set, PERF_EVENT_IOC_DISABLE, 1);
}

void counters_close(counter_set *set, double values[COUNTERS]) {
    for (int i = 0; i < HARDWARE_COUNTERS; i++) {
        struct {
            uint64_t count, enabled, running;
        } reading;
        bool whole = read(set->descriptors[i], &reading, sizeof reading) == sizeof reading &&
                     reading.running && reading.running == reading.enabled;
        values[i] = whole ? (double)reading.count : NAN;
        close(set->descriptors[i]);
    }
    values[HARDWARE_COUNTERS] = (double)set->page_faults;
    values[HARDWARE_COUNTERS + 1] = (double)set->context_switches;
}
