/* A plan, in words. */
#include "harness/plan/plan.h"
#include "harness/results/details.h"
#include "harness/support/message.h"

void plan_print(const plan *self) {
    double seconds = 0;
    size_t samples = 0;
    for (guint i = 0; i < self->scenarios->len; i++) {
        const planned_scenario *where = self->scenarios->pdata[i];
        g_autofree char *label = scenario_label(where), *cpus = cpus_text(where->setup.cpus);
        printf("%s %s%s\n   ", label, *cpus ? "on CPUs " : "unpinned", cpus);
        for (guint j = 0; j < where->contenders->len; j++) {
            const planned_contender *who = &g_array_index(where->contenders, planned_contender, j);
            printf(" %s/%s", who->pool->name, binding_names[who->binding]);
            seconds += self->rounds * sample_seconds(where, who);
            samples += (size_t)self->rounds;
        }
        putchar('\n');
    }
    g_autofree char *duration = duration_text(seconds);
    printf("\n%u scenario%s, %d rounds, %zu samples: about %s\n", self->scenarios->len,
           self->scenarios->len == 1 ? "" : "s", self->rounds, samples, duration);
}

/* One line for each pool and reason. */
void plan_say_left_out(const plan *self) {
    json_auto_t *places = json_object(); /* keeps the order of its keys */
    size_t index;
    json_t *omission;
    json_array_foreach (self->left_out, index, omission) {
        g_autofree char *key = g_strdup_printf("%s (%s)", details_text(omission, "impl"),
                                               details_text(omission, "reason"));
        g_autofree char *place = g_strchomp(g_strjoin(" ", details_text(omission, "workload"),
                                                      details_text(omission, "params"), NULL));
        const char *before = json_string_value(json_object_get(places, key));
        if (!before || strlen(before) < 200)
            json_object_set_new(places, key,
                                json_sprintf("%s%s%s", before ?: "", before ? ", " : "", place));
        else if (!g_str_has_suffix(before, "..."))
            json_object_set_new(places, key, json_sprintf("%s ...", before));
    }
    const char *key;
    json_t *listed;
    json_object_foreach (places, key, listed)
        say("left out: %s%s%s", key, json_string_length(listed) ? " in " : "",
            json_string_value(listed));
}
