#include "harness/sample/throughput.h"

#include "harness/analysis/statistics.h"
#include "harness/process/turns.h"
#include "harness/sample/control.h"
#include "harness/sample/counters.h"
#include "harness/sample/cpu_time.h"
#include "harness/sample/pinning.h"
#include "harness/sample/slices.h"
#include "workloads/support/objects.h"

#include <math.h>

enum {
    WARM_UP_SHARE = 8,  /* of a slice, and at least one iteration */
    MIN_ITERATIONS = 4, /* in a slice, so that warming up does not take most of the time */
    THREADED_SLICE = 4, /* times as long, since threads take time to wake and to fall in step */
    CONTROL_READINGS = 8,
};

typedef struct {
    const team_options *team;
    double min_time, slice;
    counter_set counters;
    double counted_ops; /* the counters run through the warm-up too */
    slice_totals slices;
    struct thread_total {
        double ops, seconds;
        cpu_account account;
        int cpu;
    } * threads;
    double controls[CONTROL_READINGS];
    size_t control_count;
} throughput;

typedef struct {
    uint64_t slices, iterations;
} slicing;

static slicing choose_slicing(const throughput *self, double iteration) {
    double wanted = fmax(self->slice / iteration, MIN_ITERATIONS);
    double in_all = ceil(self->min_time / iteration), slices = fmax(1, round(in_all / wanted));
    return (slicing){(uint64_t)slices, (uint64_t)ceil(in_all / slices)};
}

static void time_slice(throughput *self, member *thread, uint64_t warm_up, uint64_t iterations) {
    bool leads = member_index(thread) == 0;
    if (leads)
        counters_resume(&self->counters);
    timing slice = team_iterate(thread, warm_up, iterations), own = member_timing(thread);
    if (leads) {
        counters_pause(&self->counters);
        self->counted_ops +=
            (double)slice.ops * (double)(warm_up + iterations) / (double)iterations;
        slices_add(&self->slices, slice);
    }
    self->threads[member_index(thread)].ops += (double)own.ops;
    self->threads[member_index(thread)].seconds += own.seconds - own.lost;
    self->threads[member_index(thread)].account.timed += own.on_cpu;
    team_verify(thread);
}

/* With -1 to open the account and +1 to close it. The other members sleep while the process's clock
 * is read. */
static void read_cpu_clocks(throughput *self, member *thread, double sign) {
    if (!self->team->task.pool.uses_helper_threads)
        return;
    cpu_account *account = &self->threads[member_index(thread)].account;
    team_sleep_until_all(thread);
    account->members += sign * clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    account->all_ops += sign * (double)member_ops(thread);
    if (member_index(thread) == 0)
        account->process += sign * clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
    team_sleep_until_all(thread);
}

/* Only now have the helpers surely done all that the last slice gave them. */
static void close_cpu_account(member *thread, void *data) {
    read_cpu_clocks(data, thread, +1);
}

/* A pool with helper threads pays the wall time or the CPU time of all threads, whichever is more.
 */
static double charged_seconds(const throughput *self, timing kept) {
    unsigned threads = self->team->task.threads;
    if (!self->team->task.pool.uses_helper_threads)
        return kept.seconds;
    cpu_account sum = {.process = self->threads->account.process};
    for (const struct thread_total *each = self->threads; each != self->threads + threads; each++) {
        sum.members += each->account.members;
        sum.all_ops += each->account.all_ops;
        sum.timed += each->account.timed;
        sum.timed_ops += each->ops;
    }
    return fmax(kept.seconds, cpu_seconds_per_op(&sum) * (double)kept.ops / threads);
}

static double take_turns(member *thread, void *data) {
    throughput *self = data;
    bool leads = member_index(thread) == 0;
    if (leads)
        turns_begin(self->team->task.threads);
    turns_await();
    read_cpu_clocks(self, thread, -1);
    double iteration =
        team_calibrate(thread, fmin(self->slice / 2, self->min_time / WARM_UP_SHARE));
    slicing plan = choose_slicing(self, iteration);
    if (leads)
        self->slices.usual = iteration * (double)plan.iterations;
    uint64_t random = self->team->layout;
    for (uint64_t done = 0; done < plan.slices; done++) {
        uint64_t warm_up = plan.iterations / WARM_UP_SHARE;
        if (plan.slices > 1) { /* else it goes on from its calibration */
            if (leads)
                turns_pass(((double)done + 0.5) / (double)plan.slices);
            turns_await();
            /* Its length varies, so that no periodic cost always falls into it. */
            warm_up += 1 + workload_random(&random) % 2;
        }
        time_slice(self, thread, warm_up, plan.iterations);
        if (leads && self->control_count * plan.slices <= done * CONTROL_READINGS)
            self->controls[self->control_count++] = control_ns_per_op();
        team_barrier(thread);
    }
    self->threads[member_index(thread)].cpu = confirm_cpu(self->team->cpus, member_index(thread));
    team_barrier(thread);
    if (leads)
        turns_end();
    team_sleep_until_all(thread);
    return leads ? self->slices.all.seconds : 0;
}

static void report_threads(const throughput *self, json_t *reply) {
    const struct thread_total *end = self->threads + self->team->task.threads, *each;
    double total_rate = 0;
    for (each = self->threads; each != end; each++)
        total_rate += each->ops / each->seconds;
    g_autoptr(GString) cpus = g_string_new(""), shares = g_string_new("");
    for (each = self->threads; each != end; each++) {
        g_string_append_printf(cpus, " %d", each->cpu);
        g_string_append_printf(shares, " %.3f", each->ops / each->seconds / total_rate);
    }
    json_object_set_new(reply, "cpus", json_string(cpus->str + 1));
    if (self->team->task.threads > 1)
        json_object_set_new(reply, "thread_shares", json_string(shares->str + 1));
}

void measure_throughput(const team_options *team, const sample_request *request, json_t *reply) {
    unsigned threads = team->task.threads;
    g_autofree struct thread_total *totals = g_new0(struct thread_total, threads);
    throughput self = {team,
                       setup_number(&request->setup, AXIS_MIN_TIME) * request->stretch,
                       setup_number(&request->setup, AXIS_SLICE) *
                           (threads > 1 ? THREADED_SLICE : 1),
                       counters_open(),
                       .slices.is_threaded = threads > 1,
                       .threads = totals};
    team_options accounted = *team;
    accounted.pool_use_ends = close_cpu_account;
    team_run(&accounted, take_turns, &self);
    double counts[COUNTERS];
    counters_close(&self.counters, counts);

    timing kept = slices_total(&self.slices);
    double ops = (double)kept.ops;
    if (!kept.ops || kept.seconds <= 0)
        child_fail("the workload did nothing that could be timed");
    kept.seconds = charged_seconds(&self, kept);
    reply_set(reply, "ops", ops);
    reply_set(reply, "seconds", kept.seconds);
    reply_set(reply, "ns_per_op", kept.seconds * 1e9 * threads / ops);
    reply_set(reply, "ops_per_second", ops / kept.seconds);
    reply_set(reply, "control_ns", median(self.controls, self.control_count));
    for (int i = 0; i < COUNTERS; i++)
        reply_set(reply, counter_names[i], round(counts[i] * ops / self.counted_ops));
    json_object_update_new(reply, json_pack("{si sf}", "stalls", self.slices.stalls, "stall_share",
                                            self.slices.stall_seconds / kept.seconds));
    report_threads(&self, reply);
}
