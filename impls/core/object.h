/* What the files of the object layer, and the debug modes above it, share. */
#pragma once

#include <arpool/detail/prefix.h>
#include <arpool/object.h>

/* In a static program too, this runs before the program's own constructors. */
#define AT_LOAD __attribute__((constructor(101)))

/* What few objects need, made on demand so that the rest pay nothing. It keeps the object's
 * memory until the object has died and the last weak reference has gone. */
typedef struct side_record {
    const arpool_class *cls;
    arpool_object *object;
    arpool_allocation place; /* the class may be gone before the last weak reference is */
    int64_t refcount; /* atomic: 1 while the object lives, and more for each weak reference */
    void *debug;      /* its newest site_box while it lives, and its death as a zombie */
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

static inline const arpool_class *object_class(const arpool_object *object) {
    uintptr_t isa = object_isa(object);
    return isa & ARPOOL_ISA_SIDE_RECORD ? ((side_record *)isa_target(isa))->cls : isa_target(isa);
}

/* Marks the size of an allocation that belongs in the block bins. */
#define FOR_BLOCK_BINS (~(SIZE_MAX >> 1))

/* Marks the address of an allocation that is a pool's. */
enum { FROM_POOL = 1 };

ARPOOL_INLINE arpool_allocation object_allocation(arpool_object *object, uintptr_t isa,
                                                  const arpool_class *cls) {
    size_t size = isa & ARPOOL_ISA_OVERSIZED ? ARPOOL_NOT_CACHED : cls->size;
    if (!(isa & ARPOOL_ISA_PREFIX))
        return (arpool_allocation){object, size};
    if (ARPOOL_UNLIKELY(arpool_prefix_is_pools(object)))
        return (arpool_allocation){(char *)arpool_prefix_of(object) + FROM_POOL, ARPOOL_NOT_CACHED};
    if (cls->alignment != ARPOOL_PLACED_BY_HAND)
        return (arpool_allocation){arpool_bias_of(object), sizeof(arpool_bias) + size};
    const arpool_allocation *place = (arpool_allocation *)object - 1;
    return (arpool_allocation){place->memory, place->size | FOR_BLOCK_BINS};
}

ARPOOL_INLINE void allocation_free(arpool_allocation place) {
    if (ARPOOL_UNLIKELY((uintptr_t)place.memory & FROM_POOL)) {
        arpool_pool_prefix *prefix = (arpool_pool_prefix *)((char *)place.memory - FROM_POOL);
        ((void (*)(void *))(prefix->deallocate >> ARPOOL_PREFIX_TAG_BITS))(prefix);
        return;
    }
    arpool_bin_keep_or_free(place.size & FOR_BLOCK_BINS
                                ? arpool_block_bin_for(place.size & ~FOR_BLOCK_BINS)
                                : arpool_cache_bin_for(place.size),
                            place.memory);
}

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
