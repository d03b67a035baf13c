/* The order of a round, and how long things will take. */
#include "harness/model/request.h"
#include "harness/plan/plan.h"

/* Each seeded order is run from every starting point, forwards and then backwards. Over 2n rounds
 * every contender takes each place twice; over any two, its mean place is the middle. */
void round_order(guint *order, guint contenders, int round, uint32_t seed) {
    guint step = (guint)round % (2 * contenders);
    g_autoptr(GRand) random = g_rand_new_with_seed_array((guint32[]){seed, (guint)round - step}, 2);
    guint *shuffled = g_new0(guint, contenders);
    for (guint i = 0; i < contenders; i++) {
        guint other = (guint)g_rand_int_range(random, 0, (gint32)i + 1);
        shuffled[i] = shuffled[other];
        shuffled[other] = i;
    }
    for (guint place = 0; place < contenders; place++)
        order[step % 2 ? contenders - 1 - place : place] =
            shuffled[(place + step / 2) % contenders];
    g_free(shuffled);
}

/* A pool that calls itself slow is so from system calls, and those hold up other threads' too. */
double iteration_seconds(const planned_scenario *where, const planned_contender *who) {
    const double ordinary_ns = 5, contention = setup_number(&who->setup, AXIS_THREADS) > 1 ? 15 : 1;
    return where->demand.ops * MAX(who->pool->typical_ns * contention, ordinary_ns) * 1e-9;
}

double sample_seconds(const planned_scenario *where, const planned_contender *who) {
    const double process = 0.004, per_object = 50e-9, warm_up = 1.0 / 8;
    double iteration = iteration_seconds(where, who), set_up = where->demand.objects * per_object;
    double timed = MAX(setup_number(&who->setup, AXIS_MIN_TIME), iteration);
    double pass = set_up + timed + MAX(timed * warm_up, iteration);
    unsigned measure = where->measure;
    return process + pass * (measure & MEASURE_PAUSES ? 3 : 1) +
           (measure & MEASURE_MEMORY ? set_up + 4 * iteration : 0);
}

char *duration_text(double seconds) {
    if (seconds < 120)
        return g_strdup_printf("%.0f s", MAX(seconds, 1));
    return seconds < 7200 ? g_strdup_printf("%.0f min", seconds / 60)
                          : g_strdup_printf("%.1f h", seconds / 3600);
}
