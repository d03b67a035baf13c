/* One fiber, which any thread may resume. */
#pragma once

#include "tests/pools/support/fixtures.h"

#include <ucontext.h>

static arpool_stack *stack; /* the fiber's pools, or null if it shares its thread's */
static ucontext_t scheduler, fiber;

static void start_fiber(void (*body)(void)) {
    static char memory[256 * 1024];
    skip_if_sanitized(); /* which would have to be told of each switch */
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = memory, .ss_size = sizeof memory};
    fiber.uc_link = &scheduler;
    makecontext(&fiber, body, 0);
}

static __attribute__((noinline)) void yield(void *unused) {
    (void)unused;
    swapcontext(&fiber, &scheduler);
}

static __attribute__((noinline)) void resume(void) {
    arpool_stack *own = stack ? arpool_stack_switch(stack) : NULL;
    swapcontext(&scheduler, &fiber);
    arpool_stack_switch(own);
}
