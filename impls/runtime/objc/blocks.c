/* The blocks runtime. It knows no pool.
 *
 * A block starts on the stack, and its first copy goes to the heap. So does the cell of a __block
 * variable, whose forwarding pointer then leads the frame and every copy to the same value. Both
 * are counted by an object header in front of them.
 */
#include "runtime/objc/storage.h"

#include <arpool/detail/block.h>

void *_NSConcreteGlobalBlock[32];
void *_NSConcreteStackBlock[32];
void *_NSConcreteMallocBlock[32];

/* The variable follows. */
typedef struct cell {
    void *isa;
    struct cell *forwarding;
    int flags;
    unsigned size;
    /* Only with ARPOOL_BLOCK_HAS_HELPERS. */
    void (*keep)(struct cell *to, struct cell *from);
    void (*destroy)(struct cell *self);
} cell;

static void call_dead_block(const arpool_block *block) {
    arpool_dead_object_used(storage_header(block), "called");
}

static void dispose_block(void *header) {
    arpool_block *block = storage_body(header);
    if (block->flags & ARPOOL_BLOCK_HAS_HELPERS)
        block->descriptor->dispose(block);
    /* One that returns a struct may not have itself as its first argument. */
    if (ARPOOL_UNLIKELY(arpool_watches_deaths) && !(block->flags & ARPOOL_BLOCK_RETURNS_STRUCT))
        block->invoke = (void (*)(void))call_dead_block;
}

static void dispose_cell(void *header) {
    cell *variable = storage_body(header);
    if (variable->flags & ARPOOL_BLOCK_HAS_HELPERS)
        variable->destroy(variable);
}

const arpool_class arpool_block_class = STORAGE_CLASS("block", dispose_block);
static const arpool_class cell_class = STORAGE_CLASS("__block variable", dispose_cell);

void *_Block_copy(const void *value) {
    const arpool_block *block = value;
    if (!block)
        return NULL;
    if (block->flags & (ARPOOL_BLOCK_ON_HEAP | ARPOOL_BLOCK_GLOBAL)) {
        if (arpool_block_is_on_heap(block))
            storage_retain(block);
        return (void *)block;
    }
    const arpool_block_descriptor *descriptor = block->descriptor;
    arpool_block *copy = storage_new(&arpool_block_class, 1, block, descriptor->size);
    *copy = (arpool_block){_NSConcreteMallocBlock, block->flags | ARPOOL_BLOCK_ON_HEAP,
                           ARPOOL_BLOCK_OURS, block->invoke, descriptor};
    storage_copy(copy, block, sizeof *block, descriptor->size);
    if (block->flags & ARPOOL_BLOCK_HAS_HELPERS)
        descriptor->copy(copy, block);
    return copy;
}

void _Block_release(const void *value) {
    const arpool_block *block = value;
    if (block && arpool_block_is_on_heap(block))
        storage_release(block, &arpool_block_class, block->flags & ARPOOL_BLOCK_HAS_HELPERS);
}

unsigned long Block_size(void *block) {
    return ((const arpool_block *)block)->descriptor->size;
}

static cell *share_cell(cell *original) {
    cell *shared = original->forwarding;
    if (shared->flags & ARPOOL_BLOCK_ON_HEAP) {
        storage_retain(shared);
        return shared;
    }
    shared = storage_new(&cell_class, 2, original,
                         original->size); /* the frame's count and the block's */
    shared->isa = original->isa;
    shared->flags = original->flags | ARPOOL_BLOCK_ON_HEAP;
    shared->size = original->size;
    storage_copy(shared, original, offsetof(cell, keep), original->size);
    shared->forwarding = original->forwarding = shared;
    if (shared->flags & ARPOOL_BLOCK_HAS_HELPERS)
        shared->keep(shared, original);
    return shared;
}

static void release_cell(const cell *original) {
    const cell *shared = original->forwarding;
    if (shared->flags & ARPOOL_BLOCK_ON_HEAP)
        storage_release(shared, &cell_class, shared->flags & ARPOOL_BLOCK_HAS_HELPERS);
}

/* Any other kind comes from a cell's helper: without ARC, a __block variable owns nothing. */
void _Block_object_assign(void *field, const void *value, int kind) {
    if (kind == ARPOOL_CAPTURED_OBJECT)
        arpool_retain(arpool_counted(value));
    else if (kind == ARPOOL_CAPTURED_BLOCK)
        value = _Block_copy(value);
    else if ((kind & ~ARPOOL_CAPTURED_WEAKLY) == ARPOOL_CAPTURED_CELL)
        value = share_cell((cell *)value);
    *(const void **)field = value;
}

void _Block_object_dispose(const void *value, int kind) {
    if (kind == ARPOOL_CAPTURED_OBJECT)
        arpool_release(arpool_counted(value));
    else if (kind == ARPOOL_CAPTURED_BLOCK)
        _Block_release(value);
    else if ((kind & ~ARPOOL_CAPTURED_WEAKLY) == ARPOOL_CAPTURED_CELL)
        release_cell(value);
}
