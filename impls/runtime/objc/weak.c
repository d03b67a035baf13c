/* __weak. The variable is an arpool_weak, which is one word. */
#include <arpool/detail/block.h>
#include <arpool/objc.h>
#include <arpool/weak.h>

/* A global or stack block has no count to refer to, so a reference holds an object that stands in
 * for it. There is one for each such address, kept for good. */
typedef struct stand_in {
    arpool_object base;
    void *block;
    struct stand_in *next;
} stand_in;

static const arpool_class stand_in_class = {.name = "uncounted block", .size = sizeof(stand_in)};

static stand_in *stand_in_for(void *block) {
    enum { LISTS = 251 };
    static stand_in *lists[LISTS];
    stand_in **list = &lists[(uintptr_t)block % LISTS];
    stand_in *first = __atomic_load_n(list, __ATOMIC_ACQUIRE);
    for (stand_in *each = first; each; each = each->next)
        if (each->block == block)
            return each;

    /* Two threads may each add one for the same block, which is harmless. */
    stand_in *added = arpool_new(&stand_in_class);
    added->block = block;
    do
        added->next = first;
    while (!__atomic_compare_exchange_n(list, &first, added, true, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE));
    return added;
}

/* Returns what a load would now give, so null for a dying object. */
void *objc_storeWeak(void **location, void *value) {
    void *target = value;
    if (arpool_is_object(value) && !(target = arpool_counted(value)))
        target = stand_in_for(value);
    arpool_weak_store((arpool_weak *)location, target);
    return arpool_is_object(target) && (arpool_refs(target) & ARPOOL_REFS_DYING) ? NULL : value;
}

void *objc_loadWeakRetained(void **location) {
    arpool_object *target = arpool_weak_load((arpool_weak *)location);
    const arpool_class *cls = arpool_class_of(target);
    if (cls != &stand_in_class)
        return cls == &arpool_block_class ? target + 1 : target;
    void *block = ((stand_in *)target)->block;
    arpool_release(target);
    return block;
}

void *objc_initWeak(void **location, void *value) {
    *(arpool_weak *)location = (arpool_weak){0};
    return objc_storeWeak(location, value);
}

void objc_destroyWeak(void **location) {
    arpool_weak_store((arpool_weak *)location, NULL);
}

void objc_copyWeak(void **to, void **from) {
    void *target = arpool_weak_load((arpool_weak *)from);
    *(arpool_weak *)to = (arpool_weak){0};
    arpool_weak_store((arpool_weak *)to, target);
    arpool_release(target);
}

/* Not a move of the word: other threads may be reading the source. */
void objc_moveWeak(void **to, void **from) {
    objc_copyWeak(to, from);
    objc_destroyWeak(from);
}
