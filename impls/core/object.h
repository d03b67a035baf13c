/* What the files of the object layer, and the debug modes above it, share. */
#pragma once

#include <arpool/detail/prefix.h>
#include <arpool/object.h>

/* In a static program too, this runs before the program's own constructors. */
#define AT_LOAD __attribute__((constructor(101)))

/* What few objects need, made on demand so that the rest pay nothing. It keeps the object's
 * memory until the object has died and the last weak reference has gone. */
typedef struct arpool_side_record {
    const arpool_class *cls;
    arpool_object *object;
    uintptr_t origin; /* of the record's own memory */
    int64_t refcount; /* atomic: 1 while the object lives, and more for each weak reference */
    void *debug;      /* its newest site_box while it lives, and its death as a zombie */

    /* For a biased object. */
    int64_t shared; /* atomic: the other threads' count, and two flags */
    struct arpool_side_record *next_queued;
} side_record;

side_record *side_record_of(arpool_object *object);
void side_record_unref(side_record *record, int64_t refcount);

/* Acquire: another thread may have made the side record. */
static inline uintptr_t object_isa(const arpool_object *object) {
    return __atomic_load_n(&object->isa, __ATOMIC_ACQUIRE);
}

static inline void *isa_target(uintptr_t isa) {
    return (void *)arpool_class_in(isa);
}

static inline const arpool_class *object_class(const arpool_object *object) {
    uintptr_t isa = object_isa(object);
    return isa & ARPOOL_ISA_SIDE_RECORD ? ((side_record *)isa_target(isa))->cls : isa_target(isa);
}

/* For biased objects. The first is exact while no other thread is counting the object. */
uint64_t biased_count(const arpool_object *object);
bool biased_retain_unless_dead(side_record *record);

static inline void require_not_dead(const arpool_object *object, const char *use) {
    if (ARPOOL_UNLIKELY(arpool_refs(object) & ARPOOL_REFS_DEAD))
        arpool_dead_object_used(object, use);
}

static inline bool object_is_dying(const arpool_object *object) {
    return arpool_refs(object) & ARPOOL_REFS_DYING;
}

const char *object_class_name(const arpool_object *object);

/* Not aligned_alloc: some builds of jemalloc lack it, and would be given glibc's blocks to free. */
static inline void *memory_aligned(size_t alignment, size_t size) {
    void *memory;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

/* Passes an allocation through, or stops the program if it failed. */
void *allocated(void *memory, const char *purpose);
