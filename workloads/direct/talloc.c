#include "impls/pools/peers/talloc.c" /* for its thread's state */

#include "workloads/direct/direct.h"

static int release_directly(void **entry) {
    arpool_release(*entry);
    return 0;
}

static void direct_cycle(live_set live) {
    void *context = talloc_new(top);
    for (size_t i = 0; i < live.count; i++) {
        void **entry = talloc(context, void *);
        *entry = live.objects[i];
        talloc_set_destructor(entry, release_directly);
    }
    talloc_free(context);
}

DIRECT_BINDING(&arpool_plugin_entry, DIRECT_FILL);
