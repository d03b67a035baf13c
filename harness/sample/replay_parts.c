/* Times two parts of a replay by themselves, so that a program's time can be shared out. */
#include "harness/sample/observers.h"
#include "workloads/trace/trace.h"

enum { STAND_INS = 256 }; /* few enough to stay in the cache, as new objects do */

static double watched_seconds;

static void toggle_clock(bool is_on) {
    watched_seconds = seconds_now() - (is_on ? 0 : watched_seconds);
}

static double ns_per_op(team_options team, const trace *steps, double seconds) {
    team.task.trace = steps;
    uint64_t ops = pass_run(&team, (pass_options){seconds, .watch = toggle_clock});
    return watched_seconds * 1e9 * team.task.threads / (double)ops;
}

/* Its pushes, autoreleases and pops, with live objects for all. Free the steps. */
static trace pools_alone(const trace *whole) {
    trace pools = {g_new(trace_step, whole->step_count), .level_count = whole->level_count,
                   .live_count = whole->births ? STAND_INS : whole->live_count,
                   .autoreleases = whole->autoreleases};
    for (size_t i = 0; i < whole->step_count; i++) {
        trace_step step = whole->steps[i];
        if (step.kind == STEP_AUTORELEASE || step.kind == STEP_AUTORELEASE_LIVE)
            pools.steps[pools.step_count++] =
                (trace_step){STEP_AUTORELEASE_LIVE, step.number % pools.live_count};
        else if (step.kind == STEP_PUSH || step.kind == STEP_POP || i + 1 == whole->step_count)
            pools.steps[pools.step_count++] = step;
    }
    return pools;
}

void observe_replay_parts(team_options team, double seconds, json_t *reply) {
    const trace *whole = team.task.trace;
    reply_set(reply, "program_ns", whole->cpu_seconds * 1e9 / (double)whole->autoreleases);

    trace dry = *whole, pools = pools_alone(whole);
    dry.is_dry = true;
    if (whole->births)
        reply_set(reply, "replay_ns", ns_per_op(team, &dry, seconds));
    team.task.counting = ARPOOL_PLAIN;
    reply_set(reply, "pool_alone_ns", ns_per_op(team, &pools, seconds));
    g_free(pools.steps);
}
