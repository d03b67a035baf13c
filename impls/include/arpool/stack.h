/* A stack of pools for each fiber. Switch it whenever you switch fibers:
 *
 *     arpool_stack *outer = arpool_stack_switch(fiber->pools);
 *     swapcontext(&scheduler, &fiber->context);
 *     arpool_stack_switch(outer);
 */
#pragma once

#include <arpool/plugin.h>

typedef struct arpool_stack arpool_stack;

/* arpool_stack_new for any pool that has switch_stack. Its table must outlast the threads. */
ARPOOL_API arpool_stack *arpool_stack_new_with(const arpool_plugin *pool);

/* This thread now uses the pools and transactions of `next`, which no other thread may be using.
 * Returns the stack that it used before. Null stands for the thread's own. */
ARPOOL_API arpool_stack *arpool_stack_switch(arpool_stack *next);

/* Commits and drains what is left in it, on this thread. Null is ignored. */
ARPOOL_API void arpool_stack_free(arpool_stack *stack);
