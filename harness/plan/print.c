/* A plan, in words. */
#include "harness/plan/placement.h"
#include "harness/plan/plan.h"
#include "harness/support/message.h"

static void print_cpus(const setup *self) {
    json_auto_t *cpus = placement_require(self);
    fputs(json_array_size(cpus) ? " on CPUs" : " unpinned", stdout);
    for (size_t i = 0; i < json_array_size(cpus); i++)
        printf(" %lld", json_integer_value(json_array_get(cpus, i)));
    fputs(placement_mixes_kinds(cpus) ? " (cores of different kinds)" : "", stdout);
}

void plan_print(const plan *self) {
    double seconds = 0;
    size_t samples = 0;
    for (guint i = 0; i < self->scenarios->len; i++) {
        const planned_scenario *where = self->scenarios->pdata[i];
        g_autofree char *label = setup_describe(&where->setup, ~axes_with(AXIS_CONDITION));
        fputs(label, stdout);
        if (where->setup.of[AXIS_THREADS] && where->setup.of[AXIS_PIN])
            print_cpus(&where->setup);
        fputs("\n   ", stdout);
        for (guint j = 0; j < where->contenders->len; j++) {
            const planned_contender *who = contender_at(where, j);
            printf(" %s/%s", who->pool->name, who->setup.of[AXIS_BINDING]);
        }
        seconds += plan_expected_seconds(self, where, round_seconds(where));
        samples += (size_t)self->min_rounds * where->contenders->len;
        putchar('\n');
    }
    g_autofree char *duration = duration_text(seconds);
    printf("\n%u scenario%s, %s%d rounds, %zu samples: about %s", self->scenarios->len,
           self->scenarios->len == 1 ? "" : "s", self->precision ? "at least " : "",
           self->min_rounds, samples, duration);
    printf(self->precision ? ", or less where intervals narrow to %g%%\n" : "\n", self->precision);
}

void plan_say_left_out(const plan *self) {
    g_auto(GStrv) lines = omissions_describe(self->omissions, NULL, NULL);
    for (char **line = lines; *line; line++)
        say("left out: %s", *line);
}
