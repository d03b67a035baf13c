/* Stacks of pools: which design a thread uses, which stack it runs on, and the end of a stack.
 *
 * The running stack's state is in thread-local variables, where the fast paths find it.
 * An arpool_stack holds that state while another runs. A thread gets one for its own stack at
 * its first switch.
 */
#include "core/destroy.h"
#include "core/pool.h"

struct arpool_stack {
    const arpool_plugin *pool;
    const void *home; /* for a thread's own stack: that thread's `thread` */
    long long gate;
    int fast_levels;
    bool running; /* atomic, so that a mistake is reported and is no data race */
    struct arpool_destruction *destruction;
    struct arpool_transactions *transactions;
    _Alignas(max_align_t) char pool_state[];
};

static void end_at_exit(arpool_exit_hook *hook);

/* Only functions that run no user code touch this, and none of them is inlined into one that does.
 */
static ARPOOL_THREAD_LOCAL struct {
    const arpool_plugin *pool;
    arpool_stack *running, *own; /* null until the first switch */
    arpool_exit_hook exit_hook;
} thread = {.exit_hook = {.run = end_at_exit}};

__attribute__((noinline)) void arpool_end_stack_at_thread_exit(void) {
    arpool_at_thread_exit(&thread.exit_hook);
}

/* A table of functions may have been copied. */
static bool same_design(const arpool_plugin *a, const arpool_plugin *b) {
    return a->drain_all == b->drain_all;
}

/* Each design has a stack of its own, so entries made for one would never be drained by pops of
 * the other. An idle design gives up its storage, and so comes through here when it is next used.
 */
__attribute__((noinline)) void thread_use_pool(const arpool_plugin *pool) {
    const arpool_plugin *other = thread.pool;
    arpool_end_stack_at_thread_exit();
    if (other && same_design(other, pool))
        return;
    if (other && (thread.running || other->is_open() || arpool_count_pending(other)))
        arpool_fatal(
            "this program mixes code built for two pools: %s is in use on this thread, and "
            "other code now asks for %s. Build all of it for one of them, as with "
            "arpool-%s or arpool-objc-%s",
            other->name, pool->name, other->name, other->name);
    if (other)
        other->drain_all();
    thread.pool = pool;
}

__attribute__((noinline)) const void *running_fiber_stack(void) {
    return thread.running == thread.own ? NULL : thread.running;
}

void arpool_drain_all_with(const arpool_plugin *pool) {
    thread_use_pool(pool);
    arpool_front_settle(pool);
    pool->drain_all();
}

void arpool_dump(void) {
    if (thread.pool && thread.pool->walk)
        arpool_print_pool(thread.pool, stderr);
    else
        fputs("arpool: this thread has used none of arpool's pools\n", stderr);
}

arpool_stack *arpool_stack_new_with(const arpool_plugin *pool) {
    if (!pool->switch_stack || !pool->drain_all)
        arpool_fatal("the pool %s has no stacks for fibers", pool->name);
    arpool_stack *stack =
        allocated(calloc(1, sizeof *stack + pool->stack_size), "a stack of pools");
    stack->pool = pool;
    stack->gate = ARPOOL_GATE_SHUT;
    stack->fast_levels = destruction_fast_levels();
    return stack;
}

static bool is_running(const arpool_stack *stack) {
    return __atomic_load_n(&stack->running, __ATOMIC_RELAXED);
}

static void set_running(arpool_stack *stack, bool running) {
    __atomic_store_n(&stack->running, running, __ATOMIC_RELAXED);
}

/* Returns the stack that `next` stands for. */
static ARPOOL_COLD arpool_stack *prepare_switch(arpool_stack *next) {
    if (!next)
        return thread.own;
    if (next->home && next->home != &thread)
        arpool_fatal("bad switch: %p is another thread's own stack, which cannot move",
                     (void *)next);
    if (is_running(next) && next != thread.running)
        arpool_fatal("bad switch: another thread is using stack %p, and must switch away first",
                     (void *)next);
    thread_use_pool(next->pool);
    if (!thread.own) {
        thread.running = thread.own = arpool_stack_new_with(thread.pool);
        thread.own->home = &thread;
    }
    return next;
}

/* Switches all but the state of the deallocs that are running. Returns the stack that it left. */
ARPOOL_INLINE arpool_stack *switch_pools(arpool_stack **next) {
    if (ARPOOL_UNLIKELY(!*next || !thread.running || is_running(*next) ||
                        ((*next)->home && (*next)->home != &thread) ||
                        !same_design((*next)->pool, thread.pool)))
        *next = prepare_switch(*next);
    arpool_stack *previous = thread.running;
    if (ARPOOL_UNLIKELY(*next == previous))
        return previous;
    thread.running = *next;
    set_running(previous, false);
    set_running(*next, true);
    previous->transactions = arpool_this_thread.transactions;
    arpool_this_thread.transactions = (*next)->transactions;
    thread.pool->switch_stack(previous->pool_state, (*next)->pool_state);
    return previous;
}

__attribute__((noinline)) arpool_stack *arpool_stack_switch(arpool_stack *next) {
    arpool_stack *previous = switch_pools(&next);
    if (ARPOOL_UNLIKELY(!previous))
        return NULL;
    previous->gate = arpool_this_thread.gate;
    previous->fast_levels = arpool_this_thread.fast_levels;
    previous->destruction = arpool_this_thread.destruction;
    arpool_this_thread.gate = next->gate;
    arpool_this_thread.fast_levels = next->fast_levels;
    arpool_this_thread.destruction = next->destruction;
    return previous;
}

static __attribute__((noinline)) arpool_stack *switch_pools_only(arpool_stack *next) {
    return switch_pools(&next);
}

/* Commits and drains. Either can run deallocs that make more work for the other. */
static void empty_running_stack(const arpool_plugin *pool) {
    do {
        if (ARPOOL_THREAD->transactions)
            ARPOOL_THREAD->transactions->end();
        if (pool)
            pool->drain_all();
    } while (ARPOOL_THREAD->transactions);
}

/* The caller may be a dealloc, and its depth and its dying object still count during the drain. */
void arpool_stack_free(arpool_stack *stack) {
    if (!stack)
        return;
    if (stack->home)
        arpool_fatal("cannot free stack %p: it is a thread's own", (void *)stack);
    if (is_running(stack))
        arpool_fatal("cannot free stack %p while a thread uses it; switch away first",
                     (void *)stack);
    struct arpool_destruction *its_destruction = stack->destruction;
    arpool_stack *previous = switch_pools_only(stack);
    destruction_finish_waiting(its_destruction);
    empty_running_stack(stack->pool);
    switch_pools_only(previous);
    destruction_free(its_destruction);
    free(stack);
}

/* A fiber that ends its thread cannot go on, so its stack is emptied too. Its maker frees it. */
static void end_at_exit(arpool_exit_hook *hook) {
    (void)hook;
    bool drains = thread.pool && (thread.pool->promises & ARPOOL_PROMISE_THREAD_EXIT);
    for (;; arpool_stack_switch(thread.own)) {
        destruction_finish_waiting(arpool_this_thread.destruction);
        empty_running_stack(drains ? thread.pool : NULL);
        if (thread.running == thread.own)
            break;
    }
    destruction_free(arpool_this_thread.destruction);
    arpool_this_thread.destruction = NULL;
    free(thread.own);
    thread.running = thread.own = NULL;
    if (!drains) /* a plug-in, whose table may not last */
        thread.pool = NULL;
}
