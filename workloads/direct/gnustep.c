#include "impls/pools/peers/gnustep.c" /* for its helpers */

#include "workloads/direct/direct.h"

#include <pthread.h>

static void release_directly(arpool_object *self, SEL selector) {
    (void)selector;
    if (arpool_count_drop(self))
        workload_fail("a live object died");
}

static Class native_class;

static void make_native_class(void) {
    native_class = class_releasing_with("ARPoolNative", (any_function)release_directly);
}

/* Both kinds of object begin with their class, so ours can be made GNUstep's own. They stay so, and
 * the process ends without destroying them. */
static void set_up_natives(void *state, workload_task *task) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_native_class);
    live_set_set_up(state, task);
    for (size_t i = 0; i < ((live_set *)state)->count; i++)
        ((arpool_object *)((live_set *)state)->objects[i])->isa = (uintptr_t)native_class;
}

static void direct_cycle(live_set live) {
    void *pool = push();
    for (size_t i = 0; i < live.count; i++)
        add_to_pool(live.objects[i]);
    pop(pool);
}

DIRECT_BINDING(&arpool_plugin_entry,
               &(const workload){"fill", .params = PARAMS({.name = "size"}),
                                 .state_size = sizeof(live_set), .set_up = set_up_natives,
                                 .run = direct_fill, .verify = live_set_verify});
