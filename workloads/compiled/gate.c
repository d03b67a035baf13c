/* What the debug modes cost when off. Their only test on a fast path is the gate in autorelease,
 * so this sets it beside the test for null and tagged pointers that any pool needs. */
#include "timing.h"

#include <arpool/arpool.h>

enum { SIZE = 256 };

static void *objects[SIZE];

ARPOOL_INLINE void fill(bool gated) {
    for (int done = 0; done < OPERATIONS; done += SIZE) {
        ARPOOL_SCOPE;
        for (int i = 0; i < SIZE; i++) {
            if (gated)
                arpool_autorelease(objects[i]);
            else if (ARPOOL_LIKELY(arpool_is_object(objects[i])))
                arpool_impl_add(objects[i]);
        }
    }
}

OUT_OF_LINE static void fill_with_gate(void) {
    fill(true);
}

OUT_OF_LINE static void fill_without_gate(void) {
    fill(false);
}

int main(void) {
    static const arpool_class cls = {"live", sizeof(arpool_object), NULL};
    for (int i = 0; i < SIZE; i++)
        objects[i] =
            arpool_retain_by(arpool_new_counted(&cls, ARPOOL_PLAIN), 4 * OPERATIONS / SIZE);
    MEASURE(fill_with_gate);
    MEASURE(fill_without_gate);
    return arpool_retain_count(objects[0]) != 1;
}
