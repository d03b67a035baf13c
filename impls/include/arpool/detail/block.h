/* Blocks as clang lays them out.
 *
 * The ABI leaves no room for our count, so a heap block has an arpool_object in front of it. That
 * header is what pools and weak references hold, and they need not know about blocks.
 */
#pragma once

#include <arpool/object.h>

/* A block has one of these as its isa. Its flags say where it lives. */
ARPOOL_API void *_NSConcreteGlobalBlock[32];
ARPOOL_API void *_NSConcreteStackBlock[32];
ARPOOL_API void *_NSConcreteMallocBlock[32];

/* Flags of a block, and of a __block variable's cell. */
enum {
    ARPOOL_BLOCK_ON_HEAP = 1 << 24,
    ARPOOL_BLOCK_HAS_HELPERS = 1 << 25,
    ARPOOL_BLOCK_GLOBAL = 1 << 28,
    ARPOOL_BLOCK_RETURNS_STRUCT = 1 << 29,
};

/* In the reserved field of a copy that this runtime made, and so put a header in front of. */
enum { ARPOOL_BLOCK_OURS = 0x61727062 };

/* What a helper asks _Block_object_assign and _Block_object_dispose to handle. */
enum {
    ARPOOL_CAPTURED_OBJECT = 3,
    ARPOOL_CAPTURED_BLOCK = 7,
    ARPOOL_CAPTURED_CELL = 8,
    ARPOOL_CAPTURED_WEAKLY = 16,
};

typedef struct {
    unsigned long reserved, size;
    /* Only with ARPOOL_BLOCK_HAS_HELPERS. */
    void (*copy)(void *to, const void *from);
    void (*dispose)(const void *block);
} arpool_block_descriptor;

/* The captured variables follow. */
typedef struct {
    void *isa;
    int flags, reserved;
    void (*invoke)(void);
    const arpool_block_descriptor *descriptor;
} arpool_block;

ARPOOL_API void *_Block_copy(const void *block);
ARPOOL_API void _Block_release(const void *block);
ARPOOL_API void _Block_object_assign(void *field, const void *value, int kind);
ARPOOL_API void _Block_object_dispose(const void *value, int kind);
ARPOOL_API unsigned long Block_size(void *block);

ARPOOL_API ARPOOL_NORETURN void arpool_block_is_foreign(const void *block);

/* The class of the header in front of a heap block. */
ARPOOL_API const arpool_class arpool_block_class;

ARPOOL_INLINE bool arpool_block_is_on_heap(const arpool_block *block) {
    if (!(block->flags & ARPOOL_BLOCK_ON_HEAP))
        return false;
    if (ARPOOL_UNLIKELY(block->reserved != ARPOOL_BLOCK_OURS))
        arpool_block_is_foreign(block);
    return true;
}

/* The object that holds the count of an object or block: null if nothing counts it. */
ARPOOL_INLINE arpool_object *arpool_counted(const void *value) {
    if (ARPOOL_UNLIKELY(!arpool_is_object(value)))
        return NULL;
    arpool_object *object = (arpool_object *)(uintptr_t)value;
    /* Atomic because an object's first weak reference changes its isa. */
    uintptr_t isa = __atomic_load_n(&object->isa, __ATOMIC_RELAXED);
    if (ARPOOL_UNLIKELY(isa == (uintptr_t)_NSConcreteMallocBlock ||
                        isa == (uintptr_t)_NSConcreteStackBlock ||
                        isa == (uintptr_t)_NSConcreteGlobalBlock))
        return arpool_block_is_on_heap((const arpool_block *)value) ? object - 1 : NULL;
    return object;
}
