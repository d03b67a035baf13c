/* Compiled by clang with ARC, on arpool-objc. Prints the releases that its pool has pending. */
#include <arpool/arpool.h>
#include <arpool/objc.h>

static const arpool_class plain = {.name = "plain", .size = sizeof(arpool_object)};

__attribute__((noinline)) static id make(void) {
    return arpool_new_id(&plain);
}

int main(void) {
    @autoreleasepool {
        id claimed = make();
        __attribute__((unused)) __autoreleasing id once = claimed;
        __attribute__((unused)) __autoreleasing id twice = claimed;
        __attribute__((unused)) __autoreleasing id other = make();
        printf("%zu\n", arpool_pending());
    }
}
