/* Blocks, for clang -fblocks. This stands in for <Block.h>. */
#pragma once

#include <arpool/arpool.h>
#include <arpool/detail/block.h>

/* Under ARC the compiler does all of this itself. The arguments are variadic because a block
 * literal may contain commas. */
#ifndef Block_copy
#define Block_copy(...) ((__typeof__(__VA_ARGS__))_Block_copy((const void *)(__VA_ARGS__)))
#define Block_release(...) _Block_release((const void *)(__VA_ARGS__))
#endif

/* How a function returns a block: `return Block_autorelease(Block_copy(^{ ... }));` */
#define Block_autorelease(...)                                                                     \
    ((__typeof__(__VA_ARGS__))arpool_autorelease_block((const void *)(__VA_ARGS__), ARPOOL_HERE))

ARPOOL_INLINE void *arpool_autorelease_block(const void *block, arpool_site site) {
    if (block && arpool_block_is_on_heap((const arpool_block *)block))
        arpool_autorelease_at((arpool_object *)(uintptr_t)block - 1, site);
    return (void *)(uintptr_t)block;
}

/* Marks a pointer type as one to objects, so that blocks written in C keep them alive:
 * `typedef node *ARPOOL_RETAINABLE node_ref;` */
#define ARPOOL_RETAINABLE __attribute__((NSObject))
