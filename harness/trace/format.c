#include "harness/trace/format.h"

#include <stddef.h>

/* The last of the short kinds is followed by as many bits again. */
enum { KIND_BITS = 3, KINDS = 1 << KIND_BITS, FIRST_LONG_KIND = KINDS - 1 };

const char *const trace_pools[] = {"gnustep",   "flat",    "baseline", "dedup",
                                   "protected", "guarded", NULL};
const char *const trace_allocators[] = {"system", "jemalloc", "mimalloc", NULL};

uint64_t event_pack(trace_event event, uint32_t *last_object) {
    uint64_t value = event.value;
    if (event.kind <= EVENT_RELEASE) {
        uint32_t distance = event.value - *last_object;
        value = (uint32_t)(distance << 1 ^ -(distance >> 31));
        *last_object = event.value;
    }
    if ((unsigned)event.kind < FIRST_LONG_KIND)
        return value << KIND_BITS | event.kind;
    return (value << KIND_BITS | (event.kind - FIRST_LONG_KIND)) << KIND_BITS | FIRST_LONG_KIND;
}

trace_event event_unpack(uint64_t number, uint32_t *last_object) {
    trace_event event = {number % KINDS, number >> KIND_BITS};
    if (event.kind <= EVENT_RELEASE)
        event.value = *last_object += event.value >> 1 ^ -(event.value & 1);
    else if ((unsigned)event.kind == FIRST_LONG_KIND)
        event = (trace_event){FIRST_LONG_KIND + event.value % KINDS, event.value >> KIND_BITS};
    return event;
}
