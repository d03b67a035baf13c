/* Counts the instructions of a fixed number of iterations: with the CPU's counter if it has one,
 * and with Valgrind if poolbench started this process under that. */
#include "harness/sample/counters.h"
#include "harness/sample/observers.h"

static counter_set counters;

/* Valgrind is told these names, and writes its count as each is entered. */
__attribute__((noinline)) void poolbench_count_starts(void) {
    counters_resume(&counters);
}

__attribute__((noinline)) void poolbench_count_ends(void) {
    counters_pause(&counters);
}

static void set_counting(bool is_on) {
    is_on ? poolbench_count_starts() : poolbench_count_ends();
}

void observe_instructions(team_options team, uint64_t iterations, json_t *reply) {
    team.sleeps = true;
    counters = counters_open();
    uint64_t ops = pass_run(&team, (pass_options){.iterations = iterations, .watch = set_counting});
    double counts[COUNTERS];
    counters_close(&counters, counts);
    reply_set(reply, "ops", (double)ops);
    reply_set(reply, "instructions", counts[COUNTER_INSTRUCTIONS]);
}
