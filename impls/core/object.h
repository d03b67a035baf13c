/* What the files of the object layer, and the debug modes above it, share. */
#pragma once

#include <arpool/object.h>

/* The low bits of an object's isa. */
enum {
    ISA_SIDE_RECORD = 1,        /* isa points at a side record, and that at the class */
    ISA_BIAS = ARPOOL_ISA_BIAS, /* an arpool_bias is in front of the object */
};

/* What few objects need, made on demand so that the rest pay nothing. It keeps the object's
 * memory until the object has died and the last weak reference has gone. */
typedef struct side_record {
    const arpool_class *cls;
    arpool_object *object;
    size_t size;      /* the class's, which may be gone before the last weak reference is */
    int64_t refcount; /* atomic: 1 while the object lives, and more for each weak reference */
    void (*before_death)(struct side_record *record);
    void *watcher; /* before_death's data */
} side_record;

side_record *side_record_of(arpool_object *object);
void side_record_unref(side_record *record, int64_t refcount);

/* Acquire: another thread may have made the side record. */
static inline uintptr_t object_isa(const arpool_object *object) {
    return __atomic_load_n(&object->isa, __ATOMIC_ACQUIRE);
}

static inline void *isa_target(uintptr_t isa) {
    return (void *)(isa & ~(uintptr_t)ARPOOL_ISA_FLAGS);
}

static inline bool object_is_dying(const arpool_object *object) {
    return arpool_refs(object) & ARPOOL_REFS_DYING;
}

/* Keeps a function that runs deallocs from recursing through them; it zeroes the mark to leave.
 * The mark is a frame, not a flag, so that a jump out of a dealloc does not shut it for good. */
ARPOOL_INLINE bool enter_unless_nested(uintptr_t *mark) {
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (frame < *mark)
        return false;
    *mark = frame;
    return true;
}

const char *object_class_name(const arpool_object *object);

/* Not aligned_alloc: some builds of jemalloc lack it, and would be given glibc's blocks to free. */
static inline void *memory_aligned(size_t alignment, size_t size) {
    void *memory;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

/* Passes an allocation through, or stops the program if it failed. */
void *allocated(void *memory, const char *purpose);
