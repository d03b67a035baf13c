/* Block_copy plus Block_release, for any blocks runtime. */
#include "timing.h"

#include <Block.h>

typedef int (^action)(void);

static int calls;

OUT_OF_LINE static void copy_call_release(action block) {
    action copy = Block_copy(block);
    calls += copy();
    Block_release(copy);
}

static void stack_block(void) {
    for (int i = 0; i < OPERATIONS; i++)
        copy_call_release(^{
          return i >= 0;
        });
}

static void block_variable(void) {
    for (int i = 0; i < OPERATIONS; i++) {
        __block int count = 0;
        copy_call_release(^{
          return ++count;
        });
    }
}

static void heap_block(void) {
    int one = 1;
    action heap = Block_copy(^{
      return one;
    });
    for (int i = 0; i < OPERATIONS; i++)
        copy_call_release(heap);
    Block_release(heap);
}

enum { FEW = 64, MANY = 4096 };

static void keep_alive(int count) {
    action copies[MANY];
    for (int done = 0; done < OPERATIONS; done += count) {
        for (int i = 0; i < count; i++)
            copies[i] = Block_copy(^{
              return i >= 0;
            });
        for (int i = 0; i < count; i++) {
            calls += copies[i]();
            Block_release(copies[i]);
        }
    }
}

static void few_alive(void) {
    keep_alive(FEW);
}

static void many_alive(void) {
    keep_alive(MANY);
}

static void measure_all(void) {
    MEASURE(stack_block);
    MEASURE(block_variable);
    MEASURE(heap_block);
    MEASURE(few_alive);
    MEASURE(many_alive);
}

int main(void) {
    measure_all();
    become_threaded();
    measure_all();
    return calls != 20 * OPERATIONS;
}
