/* How often verdicts are wrong, on seeded runs with known costs. docs/comparing.md quotes this. */
#include "harness/analysis/regression.h"
#include "harness/results/writer.h"

#include <math.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum { TRIALS = 200, SCENARIOS = 5, LIMIT_PERCENT = 5, EVERY_POOL = -1 };

static const char *const pools[] = {"baseline", "dedup", "flat", "protected"};
static GRand *chance;
static int rounds;

typedef struct {
    int pools;
    double machine;      /* multiplies every cost */
    int changed;         /* the pool whose cost in the first scenario ... */
    double change;       /* ... is multiplied by this */
    double restlessness; /* how far the machine's speed wanders between scenarios and rounds */
} run;

static double noise(double deviation) {
    return exp(deviation * sqrt(-2 * log(1 - g_rand_double(chance))) *
               cos(2 * M_PI * g_rand_double(chance)));
}

/* Each sample has 2% of noise, and one in 20 is disturbed and takes half as long again. */
static void write_scenario(result_writer *writer, const run *self, int number) {
    result_row row = result_row_blank();
    row.setup = (setup){{[AXIS_BINDING] = "call",
                         [AXIS_WORKLOAD] = "fill",
                         [AXIS_THREADS] = axis_number(AXIS_THREADS, number + 1)}};
    row.status = RESULT_OK;
    double pace = self->machine * noise(self->restlessness);
    for (int round = 1; round <= rounds; round++) {
        double moment = pace * noise(self->restlessness);
        for (int pool = 0; pool < self->pools; pool++) {
            row.round = round;
            row.setup.of[AXIS_IMPL] = pools[pool];
            row.metrics[METRIC_CONTROL] = moment * noise(0.02);
            row.metrics[METRIC_COST] =
                moment * noise(0.02) * (g_rand_double(chance) < 0.05 ? 1.5 : 1) *
                (self->changed == EVERY_POOL || (number == 0 && pool == self->changed)
                     ? self->change
                     : 1);
            assert_true(result_writer_append(writer, &row));
        }
    }
}

static dataset *simulate(run self) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "run.csv", NULL);
    result_writer *writer = result_writer_create(path);
    for (int number = 0; number < SCENARIOS; number++)
        write_scenario(writer, &self, number);
    result_writer_close(writer);
    dataset *results = dataset_load((const char *[]){path, NULL});
    unlink(path);
    rmdir(folder);
    return results;
}

static int check_failures(const char *label, run after) {
    int failures = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autoptr(dataset) old = simulate((run){after.pools, 1, 0, 1, after.restlessness});
        g_autoptr(dataset) new = simulate(after);
        g_autoptr(regression_check) changes = regression_new(old, new, METRIC_COST, LIMIT_PERCENT);
        failures += regression_failed(changes);
    }
    print_message("%d pools, %-45s fails %3d of %d\n", after.pools, label, failures, TRIALS);
    return failures;
}

static void the_check_lets_drift_and_improvements_pass(void **state G_GNUC_UNUSED) {
    const struct {
        const char *truth;
        run after;
    } cases[] = {
        {"no change", {4, 1, 0, 1, 0.02}},
        {"machine 10% slower", {4, 1.1, 0, 1, 0.02}},
        {"machine twice as slow", {4, 2, 0, 1, 0.02}},
        {"one pool 30% cheaper", {2, 1, 1, 0.7, 0.02}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_true(check_failures(cases[i].truth, cases[i].after) <= TRIALS / 20);
}

static void the_check_finds_slower_pools(void **state G_GNUC_UNUSED) {
    const struct {
        const char *truth;
        run after;
    } cases[] = {
        {"one pool 15% dearer", {4, 1, 2, 1.15, 0.02}},
        {"every pool 15% dearer", {4, 1, EVERY_POOL, 1.15, 0.02}},
        {"the only pool 15% dearer", {1, 1, 0, 1.15, 0.02}},
        {"one 30% dearer, machine 10% slower", {4, 1.1, 2, 1.3, 0.02}},
        {"one 30% dearer, machine 10% faster", {4, 0.9, 2, 1.3, 0.02}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_true(check_failures(cases[i].truth, cases[i].after) >= TRIALS * 9 / 10);
}

static void a_table_of_twins_rarely_has_a_verdict(void **state G_GNUC_UNUSED) {
    int wrong_tables = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autoptr(dataset) results = simulate((run){4, 1, 0, 1, 0.05});
        compare_with_baseline(results, NULL, METRIC_COST);
        bool wrong = false;
        for (guint i = 0; i < results->scenarios->len; i++) {
            const GPtrArray *twins = ((scenario *)results->scenarios->pdata[i])->contenders;
            for (guint j = 0; j < twins->len; j++)
                wrong |= verdict_of(twins->pdata[j]) != VERDICT_INCONCLUSIVE;
        }
        wrong_tables += wrong;
    }
    print_message("tables of twins with any verdict: %d of %d\n", wrong_tables, TRIALS);
    assert_true(wrong_tables <= TRIALS / 20);
}

/* An argument sets the number of rounds. */
int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_check_lets_drift_and_improvements_pass),
        cmocka_unit_test(the_check_finds_slower_pools),
        cmocka_unit_test(a_table_of_twins_rarely_has_a_verdict),
    };
    chance = g_rand_new_with_seed(1);
    rounds = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 20;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
