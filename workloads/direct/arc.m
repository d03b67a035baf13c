/* Three workloads as clang compiles them from @autoreleasepool and ARC. */
#include "workloads/direct/direct.h"

#include <arpool/arpool.h>

/* Out of line, or clang would turn the autorelease into a release. */
__attribute__((noinline)) void arc_lend(__autoreleasing id *out, void *object) {
    *out = (__bridge_transfer id)object;
}

__attribute__((noinline)) id arc_return(void *object) {
    return (__bridge_transfer id)object;
}

static void use(__unsafe_unretained id object) {
    __asm__ volatile("" : : "r"((__bridge void *)object) : "memory");
}

static void direct_cycle(live_set live) {
    @autoreleasepool {
        __autoreleasing id lent;
        for (size_t i = 0; i < live.count; i++)
            arc_lend(&lent, live.objects[i]);
    }
}

static uint64_t return_value(void *state, workload_task *task, uint64_t iterations) {
    workload_require(task->param[1], "compiled code always offers its return values");
    live_set live = *(live_set *)state;
    for (uint64_t i = 0; i < iterations; i++) {
        @autoreleasepool {
            for (size_t call = 0; call < live.count; call++)
                use(arc_return(live.objects[call]));
        }
    }
    return iterations * live.count;
}

static uint64_t alloc(void *state, workload_task *task, uint64_t iterations) {
    (void)state;
    long size = task->param[0];
    for (uint64_t i = 0; i < iterations; i++) {
        @autoreleasepool {
            __autoreleasing id lent;
            for (long made = 0; made < size; made++) {
                fresh_object *object = arpool_new_counted(&fresh_class, task->counting);
                object->deaths = &task->deaths;
                arc_lend(&lent, object);
            }
        }
    }
    return iterations * size;
}

DIRECT_BINDING(ARPOOL_POOL, DIRECT_FILL, DIRECT_ALLOC(alloc),
               DIRECT_WORKLOAD("return-value", return_value, {.name = "elision"}));
