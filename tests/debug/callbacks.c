/* Reaches the library's inline functions through pointers that the compiler can see through. */
#include <arpool/arpool.h>

static void apply(void (*function)(void *), void *argument) {
    function(argument);
}

int main(void) {
    static const arpool_class thing_class = {.name = "thing", .size = sizeof(arpool_object)};
    arpool_token (*push)(void) = arpool_push;
    void *(*retain)(void *) = arpool_retain, *(*autorelease)(void *) = arpool_autorelease;
    size_t (*pending)(void) = arpool_pending;

    arpool_token pool = push();
    apply(arpool_release, retain(autorelease(arpool_new(&thing_class))));
    printf("%zu ", pending());
    apply(arpool_pop, pool);
    printf("%zu\n", pending());
}
