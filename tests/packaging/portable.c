/* A little of everything, with no test library: for static programs, musl and dlopen. */
#include <arpool/foreign.h>
#include <arpool/objc.h>
#include <arpool/queue.h>
#include <arpool/transaction.h>

/* The library has functions of these names too, which a static link must not confuse. */
int allocated, bad_token;

static void count_death(void *self) {
    (void)self;
    allocated--;
}

static void *new_counted(void) {
    static const arpool_class counted = {.size = sizeof(arpool_layer), .dealloc = count_death};
    allocated++;
    return arpool_new(&counted);
}

__attribute__((constructor)) static void before_main(void) {
    ARPOOL_SCOPE;
    arpool_autorelease(new_counted());
}

static void fill_a_stack(void *stack) {
    arpool_stack *own = arpool_stack_switch(stack);
    objc_autoreleasePoolPush();
    for (int i = 0; i < 2000; i++)
        objc_autorelease(new_counted());
    arpool_layer_set(arpool_autorelease(new_counted()), ARPOOL_LAYER_X, 1);
    arpool_stack_switch(own);
}

int main(void) {
    arpool_stack *stack = arpool_stack_new();
    arpool_queue *queue = arpool_queue_new(1);
    arpool_queue_submit(queue, fill_a_stack, stack, NULL);
    arpool_queue_free(queue);
    printf("%d alive, ", allocated);
    arpool_stack_free(stack);
    printf("then %d\n", allocated);
    return bad_token;
}
