/* What the debug modes cost when off. Their only test on a fast path is the gate in autorelease, so
 * this has in its place the test for null and tagged pointers that any pool needs. */
#include "workloads/direct/direct.h"

#include <arpool/arpool.h>

static void direct_cycle(live_set live) {
    ARPOOL_SCOPE;
    for (size_t i = 0; i < live.count; i++)
        if (ARPOOL_LIKELY(arpool_is_object(live.objects[i])))
            arpool_impl_add(live.objects[i]);
}

DIRECT_BINDING(ARPOOL_POOL, DIRECT_FILL);
