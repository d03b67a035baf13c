/* Finding the use of a dead object, under ARPOOL_DEBUG=zombies or AddressSanitizer.
 *
 * A dead object's count sends its next retain or release down a slow path, and from there to here.
 * zombies keeps the memory and knows where the object died. AddressSanitizer knows that itself, but
 * cannot see what a library built without it reads, so it is asked to look.
 */
#include "core/pool.h"

#include <unistd.h>

/* Defined if the program runs under AddressSanitizer. */
extern void __asan_load8(void *address) __attribute__((weak, visibility("default")));

bool zombies_asan_needs_help(void) {
    return !ARPOOL_SANITIZED && __asan_load8;
}

typedef struct death {
    struct death *earlier; /* all are on one list, so that leak checkers stay quiet */
    const side_record *record;
    char *class_name; /* the class may be gone by the time of the report */
    pid_t thread;
    call_stack calls;
} death;

/* Nothing can keep a dying object alive, so a reference that outlasts the dealloc will dangle. */
static void stop_if_escaped(const arpool_object *object) {
    uint64_t refs = arpool_refs(object);
    if (!(refs & ARPOOL_REFS_DYING) || refs <= ARPOOL_REFS_START_DYING)
        return;
    fprintf(stderr,
            "arpool: escape: %s %p was retained while it was dying, and is still held now that "
            "its dealloc has returned. It died at:\n",
            object_class_name(object), (void *)object);
    call_stack_print_current();
    abort();
}

void zombie_record_death(arpool_object *object) {
    static death *latest;
    side_record *record = side_record_of(object);
    death *note = allocated(malloc(sizeof *note), "a zombie");
    *note = (death){.record = record,
                    .class_name = allocated(strdup(object_class_name(object)), "a zombie"),
                    .thread = gettid(),
                    .calls = call_stack_current()};
    note->earlier = __atomic_exchange_n(&latest, note, __ATOMIC_RELAXED);
    record->debug = note;
}

bool zombie_keep(arpool_object *object) {
    if (debug_modes & (DEBUG_SITES | DEBUG_ZOMBIES))
        stop_if_escaped(object);
    __atomic_store_n(&object->refs, ARPOOL_REFS_ATOMIC | ARPOOL_REFS_DYING | ARPOOL_REFS_DEAD | 1,
                     __ATOMIC_RELEASE);
    return debug_modes & DEBUG_ZOMBIES;
}

static const death *death_of(const arpool_object *object) {
    return ((const side_record *)isa_target(object_isa(object)))->debug;
}

const char *zombie_class_name(const arpool_object *object) {
    return debug_modes & DEBUG_ZOMBIES ? death_of(object)->class_name : "object";
}

void arpool_dead_object_used(const arpool_object *object, const char *use) {
    if (__asan_load8)
        __asan_load8((void *)&object->refs);
    if (!(debug_modes & DEBUG_ZOMBIES))
        arpool_fatal("dead object: %p was %s after it was freed. ARPOOL_DEBUG=zombies says where "
                     "it died",
                     (const void *)object, use);
    const death *note = death_of(object);
    flockfile(stderr);
    fprintf(stderr, "arpool: zombie: %s %p was %s after its death, at:\n", note->class_name,
            (const void *)object, use);
    call_stack_print_current();
    fprintf(stderr, "It died on %s thread, at:\n", note->thread == gettid() ? "this" : "another");
    call_stack_print(&note->calls);
    abort();
}
