#include <arpool/arpool.h>

#include <ucontext.h>

typedef struct {
    ucontext_t context;
    arpool_stack *pools;
    char memory[64 * 1024];
} fiber;

static fiber fibers[2];
static ucontext_t scheduler;

static void say_released(void *name) {
    printf("%s released\n", (char *)name);
}

static void work(int number) {
    char *name = number ? "second" : "first";
    ARPOOL_SCOPE;
    arpool_defer(name, say_released);
    swapcontext(&fibers[number].context, &scheduler); /* yields with its pool open */
    printf("%s has %zu pending\n", name, arpool_pending());
}

static void resume(fiber *next) {
    arpool_stack *outer = arpool_stack_switch(next->pools);
    swapcontext(&scheduler, &next->context);
    arpool_stack_switch(outer);
}

int main(void) {
    for (int i = 0; i < 2; i++) {
        fiber *each = &fibers[i];
        each->pools = arpool_stack_new();
        getcontext(&each->context);
        each->context.uc_stack = (stack_t){.ss_sp = each->memory, .ss_size = sizeof each->memory};
        each->context.uc_link = &scheduler;
        makecontext(&each->context, (void (*)(void))work, 1, i);
    }
    for (int turn = 0; turn < 4; turn++)
        resume(&fibers[turn % 2]);
    for (int i = 0; i < 2; i++)
        arpool_stack_free(fibers[i].pools);
}
