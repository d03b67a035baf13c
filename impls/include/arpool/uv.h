/* Pools for a libuv loop. */
#pragma once

#include <arpool/plugin.h>

#include <uv.h>

ARPOOL_API int arpool_uv_run_with(const arpool_plugin *pool, uv_loop_t *loop, uv_run_mode mode);

#ifndef ARPOOL_SERVES_ANY_POOL
#include <arpool/arpool.h>

/* uv_run, with a pool around every callback. Before the loop sleeps and when it is left, the
 * implicit transaction commits and the pool drains. Nothing of ours stays on the loop. */
ARPOOL_CALLBACK int arpool_uv_run(uv_loop_t *loop, uv_run_mode mode) {
    return arpool_uv_run_with(ARPOOL_POOL, loop, mode);
}
#endif
