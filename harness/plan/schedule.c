/* How many rounds there are, their order, and how long things will take. */
#include "harness/analysis/statistics.h"
#include "harness/model/request.h"
#include "harness/plan/plan.h"
#include "harness/support/values.h"

#include <math.h>

enum { MAX_ROUNDS = 100000, DEFAULT_SPARE_ROUNDS = 4 };

#define DEFAULT_PRECISION 0.5
#define SECONDS_PER_CONTENDER 0.36

/* Rounds and precision are two ways to say one thing, so a command line that gives either sets
 * aside both of the suite's. */
static const setting *effort_setting(const suite *suite, const char *key) {
    bool is_typed = g_hash_table_contains(suite->overrides, "rounds") ||
                    g_hash_table_contains(suite->overrides, "precision") ||
                    g_hash_table_contains(suite->overrides, "time-limit");
    return is_typed ? g_hash_table_lookup(suite->overrides, key) : suite_get(suite, NULL, key);
}

static double parse_precision(const setting *given) {
    g_autofree char *digits =
        g_strndup(given->value, strlen(given->value) - g_str_has_suffix(given->value, "%"));
    return real_number(digits, 0.01, 100, "percent", given->origin);
}

/* A larger table corrects each interval more, and so needs more rounds to have one at all. */
void plan_choose_rounds(plan *self, const suite *suite) {
    size_t comparisons = 0;
    for (guint i = 0; i < self->scenarios->len; i++)
        comparisons += ((planned_scenario *)self->scenarios->pdata[i])->contenders->len - 1;
    const setting *rounds = effort_setting(suite, "rounds"),
                  *precision = effort_setting(suite, "precision"),
                  *limit = effort_setting(suite, "time-limit");
    long enough = rounds_needed(comparisons) +
                  suite_whole_number(suite, "spare-rounds", 0, MAX_ROUNDS, DEFAULT_SPARE_ROUNDS);
    bool is_fixed = !precision && !limit && (rounds || effort_setting(suite, "spare-rounds"));
    self->max_rounds = (int)(rounds     ? whole_number(rounds->value, 1, MAX_ROUNDS, rounds->origin)
                             : is_fixed ? enough
                                        : MAX_ROUNDS);
    self->min_rounds = is_fixed ? self->max_rounds : (int)MIN(enough, self->max_rounds);
    self->precision = is_fixed ? 0 : precision ? parse_precision(precision) : DEFAULT_PRECISION;
    self->time_limit = limit    ? real_number(limit->value, 0.001, 1e6, "seconds", limit->origin)
                       : rounds ? INFINITY
                                : 0;
}

/* Halving an interval takes four times the rounds, and longer samples get as many rounds. */
double plan_time_limit(const plan *self, const planned_scenario *where) {
    double longer = setup_number(&contender_at(where, 0)->setup, AXIS_MIN_TIME) /
                    g_ascii_strtod(axes[AXIS_MIN_TIME].default_value, NULL);
    return self->time_limit
               ?: SECONDS_PER_CONTENDER * where->contenders->len * fmax(1, longer) *
                      fmax(1, pow(DEFAULT_PRECISION / self->precision, 2));
}

double plan_expected_seconds(const plan *self, const planned_scenario *where, double pace) {
    return CLAMP(self->precision ? plan_time_limit(self, where) : 0, self->min_rounds * pace,
                 self->max_rounds * pace);
}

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

static double sample_seconds(const planned_scenario *where, const planned_contender *who) {
    const double process = 0.003, per_object = 50e-9, warm_up = 0.25;
    double iteration = iteration_seconds(where, who), set_up = where->demand.objects * per_object;
    double timed = MAX(setup_number(&who->setup, AXIS_MIN_TIME), iteration);
    double pass = set_up + timed + MAX(timed * warm_up, iteration);
    unsigned measure = where->measure;
    return process + pass * (measure & MEASURE_PAUSES ? 3 : 1) +
           (measure & MEASURE_MEMORY ? set_up + 4 * iteration : 0);
}

double round_seconds(const planned_scenario *where) {
    double seconds = 0;
    for (guint i = 0; i < where->contenders->len; i++)
        seconds += sample_seconds(where, contender_at(where, i));
    return seconds;
}

/* Unless the workload knows better, any operation may hold an object and an entry. */
double sample_bytes(const planned_scenario *where, const planned_contender *who) {
    const double process = 4e6, per_operation = 64;
    workload_demand demand = where->demand;
    return process + (demand.bytes ?: per_operation * fmax(demand.ops, demand.objects)) *
                         setup_number(&who->setup, AXIS_THREADS);
}

char *duration_text(double seconds) {
    if (seconds < 120)
        return g_strdup_printf("%.0f s", MAX(seconds, 1));
    return seconds < 7200 ? g_strdup_printf("%.0f min", seconds / 60)
                          : g_strdup_printf("%.1f h", seconds / 3600);
}
