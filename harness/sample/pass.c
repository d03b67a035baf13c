#include "harness/sample/pass.h"

#include <math.h>

/* Of a pool that releases later: the first leaves a backlog, and the others work beside one. */
enum { ITERATIONS_WITH_BACKLOG = 3 };

typedef struct {
    pass_options options;
    uint64_t min_iterations;
    uint64_t ops;
} pass;

static void set_watch(const pass *self, member *thread, bool is_on) {
    if (member_index(thread) == 0 && self->options.watch)
        self->options.watch(is_on);
    team_barrier(thread);
}

static double run_once(member *thread, void *data) {
    pass *self = data;
    double seconds = self->options.seconds;
    uint64_t iterations = self->options.iterations;
    if (iterations)
        team_iterate(thread, 0, iterations);
    else
        iterations = (uint64_t)ceil(seconds / team_calibrate(thread, seconds / 16));
    iterations = MAX(iterations, self->min_iterations);
    set_watch(self, thread, true);
    timing run = team_iterate(thread, 0, iterations);
    set_watch(self, thread, false);
    team_verify(thread);
    team_barrier(thread);
    if (member_index(thread) == 0)
        self->ops = run.ops;
    return run.seconds;
}

uint64_t pass_run(const team_options *team, pass_options options) {
    pass self = {options, .min_iterations = team->task.pool.catch_up ? ITERATIONS_WITH_BACKLOG : 1};
    team_run(team, run_once, &self);
    return self.ops;
}
