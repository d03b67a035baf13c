#include "harness/sample/throughput.h"

#include "harness/analysis/statistics.h"
#include "harness/process/turns.h"
#include "harness/sample/control.h"
#include "harness/sample/counters.h"
#include "harness/sample/pinning.h"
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
    timing all, kept;
    double usual_slice; /* the seconds of the latest undisturbed one */
    struct thread_total {
        double ops, seconds;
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

static void add_timing(timing *total, timing slice) {
    total->seconds += slice.seconds - slice.lost;
    total->ops += slice.ops;
}

/* A slice that the machine disturbed is left out, unless it is so long that it must also hold a
 * rare cost of the contender's own. While one of several threads is kept from its CPU, the others
 * wait or run unhindered, so such a slice never counts. */
static bool is_kept(throughput *self, timing slice) {
    const double longest_interrupt = 150e-6, long_slice = 1e-3;
    bool lost_time = slice.lost > 0.02 * slice.seconds;
    if (!lost_time && !slice.has_tick) {
        self->usual_slice = slice.seconds;
        return true;
    }
    if (lost_time && self->team->task.threads > 1)
        return false;
    return self->usual_slice > long_slice ||
           slice.seconds - slice.lost > 1.5 * self->usual_slice + longest_interrupt;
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
        add_timing(&self->all, slice);
        if (is_kept(self, slice))
            add_timing(&self->kept, slice);
    }
    self->threads[member_index(thread)].ops += (double)own.ops;
    self->threads[member_index(thread)].seconds += own.seconds - own.lost;
    team_verify(thread);
}

static double take_turns(member *thread, void *data) {
    throughput *self = data;
    bool leads = member_index(thread) == 0;
    if (leads)
        turns_begin(self->team->task.threads);
    turns_await();
    double iteration = team_calibrate(thread, fmin(self->slice, self->min_time / WARM_UP_SHARE));
    slicing plan = choose_slicing(self, iteration);
    if (leads)
        self->usual_slice = iteration * (double)plan.iterations;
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
    return leads ? self->all.seconds : 0;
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

void measure_throughput(const team_options *team, const setup *measured, json_t *reply) {
    unsigned threads = team->task.threads;
    g_autofree struct thread_total *totals = g_new0(struct thread_total, threads);
    throughput self = {team, setup_number(measured, AXIS_MIN_TIME),
                       setup_number(measured, AXIS_SLICE) * (threads > 1 ? THREADED_SLICE : 1),
                       counters_open(), .threads = totals};
    team_run(team, take_turns, &self);
    double counts[COUNTERS];
    counters_close(&self.counters, counts);

    timing kept = self.kept.ops ? self.kept : self.all;
    double ops = (double)kept.ops;
    if (!kept.ops || kept.seconds <= 0)
        child_fail("the workload did nothing that could be timed");
    reply_set(reply, "ops", ops);
    reply_set(reply, "seconds", kept.seconds);
    reply_set(reply, "ns_per_op", kept.seconds * 1e9 * threads / ops);
    reply_set(reply, "ops_per_second", ops / kept.seconds);
    reply_set(reply, "control_ns", median(self.controls, self.control_count));
    for (int i = 0; i < COUNTERS; i++)
        reply_set(reply, counter_names[i], round(counts[i] * ops / self.counted_ops));
    report_threads(&self, reply);
}
