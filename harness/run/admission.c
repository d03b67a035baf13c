#include "harness/run/admission.h"

#include "harness/check/check.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

/* Each trial has its own short limit. This is only for a pool that hangs as it loads. */
enum { WHOLE_CHECK_SECONDS = 300 };

json_t *check_pool(const pool_info *pool, guint32 seed, bool required_only) {
    json_auto_t *request =
        json_pack("{sI sb}", "seed", (json_int_t)seed, "required_only", required_only);
    job asked = pool_job(pool, "check-pool");
    asked.request = request;
    g_autofree char *failure = NULL;
    return job_run(&asked, WHOLE_CHECK_SECONDS, &failure)
               ?: json_pack("{so ss}", "text",
                            json_sprintf("  FAILED: the check itself %s\n", failure), "broken_rule",
                            "loading");
}

static GPtrArray *plugins_in(const plan *plan) {
    GPtrArray *plugins = g_ptr_array_new();
    for (guint i = 0; i < plan->scenarios->len; i++) {
        const planned_scenario *where = plan->scenarios->pdata[i];
        for (guint j = 0; j < where->contenders->len; j++) {
            const pool_info *pool = contender_at(where, j)->pool;
            if (pool->plugin_digest && !pool->is_floor && !g_ptr_array_find(plugins, pool, NULL))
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
        json_auto_t *report = check_pool(pool, CHECK_DEFAULT_SEED, true);
        if (!*member_text(report, "broken_rule"))
            continue;
        g_autofree char *text = g_strchomp(g_strdup(member_text(report, "text")));
        say("%s is not a correct pool, so it gets no timing:\n%s", pool->name, text);
        g_autofree char *reason =
            g_strdup_printf("it breaks the rule '%s'", member_text(report, "broken_rule"));
        plan_drop_pool(plan, pool, reason);
        all_admitted = false;
    }
    return all_admitted;
}
