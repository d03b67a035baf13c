#include "harness/run/admission.h"

#include "harness/check/check.h"
#include "harness/check/report.h"
#include "harness/support/message.h"

static GPtrArray *plugins_in(const plan *plan) {
    GPtrArray *plugins = g_ptr_array_new();
    for (guint i = 0; i < plan->scenarios->len; i++) {
        const GArray *contenders = ((planned_scenario *)plan->scenarios->pdata[i])->contenders;
        for (guint j = 0; j < contenders->len; j++) {
            const pool_info *pool = g_array_index(contenders, planned_contender, j).pool;
            if (pool->outside && !g_ptr_array_find(plugins, pool, NULL))
                g_ptr_array_add(plugins, (void *)pool);
        }
    }
    return plugins;
}

bool admit_plugins(plan *plan) {
    g_autoptr(GPtrArray) plugins = plugins_in(plan);
    bool all_admitted = true;
    for (guint i = 0; i < plugins->len; i++) {
        const pool_info *pool = plugins->pdata[i];
        g_auto(check_report) report = check_pool(pool, CHECK_DEFAULT_SEED, true);
        if (!report.broken_rule)
            continue;
        say("%s is not a correct pool, so it gets no timing:\n%s", pool->name,
            g_strchomp(report.text));
        g_autofree char *reason = g_strdup_printf("it breaks the rule '%s'", report.broken_rule);
        plan_drop_pool(plan, pool, reason);
        all_admitted = false;
    }
    return all_admitted;
}
