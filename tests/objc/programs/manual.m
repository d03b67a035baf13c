/* Without ARC. */
#include "things.h"

#include <arpool/block.h>

static void pools_nest(void) {
    @autoreleasepool {
        objc_autorelease(new_thing());
        @autoreleasepool {
            for (int i = 0; i < 2000; i++)
                objc_autorelease(new_thing());
            EXPECT(alive == 2001);
        }
        EXPECT(alive == 1);
    }
    EXPECT(alive == 0);
}

static void every_way_out_pops(void) {
    for (int turn = 0;; turn++) {
        EXPECT(alive == 0);
        @autoreleasepool {
            objc_autorelease(new_thing());
            if (turn == 0)
                continue;
            return;
        }
    }
}

OUT_OF_LINE action returns_block(id object) {
    return Block_autorelease(Block_copy(^{
      return (int)COUNT(object);
    }));
}

static void block_in_pool_keeps_its_captures(void) {
    @autoreleasepool {
        id object = new_thing();
        action block = returns_block(object);
        objc_release(object);
        EXPECT(block() == 1 && alive == 1);
    }
    EXPECT(alive == 0);
}

static void uncounted_blocks_pass_through_pools(void) {
    int captured = 7;
    action global = ^{
      return 1;
    };
    action on_stack = ^{
      return captured;
    };
    @autoreleasepool {
        EXPECT(Block_autorelease(global) == global);
        EXPECT(objc_retainAutorelease(on_stack) == on_stack);
    }
    EXPECT(global() + on_stack() == 8);
}

static void block_variable_owns_nothing(void) {
    __block id object = new_thing();
    action block = Block_copy(^{
      return (int)COUNT(object);
    });
    EXPECT(block() == 1);
    Block_release(block);
    EXPECT(alive == 1);
    objc_release(object);
}

int main(void) {
    pools_nest();
    every_way_out_pops();
    block_in_pool_keeps_its_captures();
    uncounted_blocks_pass_through_pools();
    block_variable_owns_nothing();
    EXPECT(alive == 0);
    puts("ok");
}
