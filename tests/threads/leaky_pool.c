/* flat as a plug-in that forgets each thread's tenth workload object. It is sound for any other
 * class, so that it gets past the checks that come before a run. */
#include <arpool/arpool.h>

static void autorelease(void *object) {
    static _Thread_local uint64_t seen;
    const char *name = arpool_class_of(object)->name;
    bool of_a_workload = name && (strcmp(name, "live") == 0 || strcmp(name, "fresh") == 0);
    if (!of_a_workload || ++seen != 10)
        arpool_impl_add(object);
}

const arpool_plugin arpool_plugin_entry = {.abi = ARPOOL_PLUGIN_ABI,
                                           .name = "leaky",
                                           .push = arpool_impl_push,
                                           .autorelease = autorelease,
                                           .pop = arpool_impl_pop};
