#include "harness/run/admission.h"

#include "harness/check/check.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

/* Each trial has its own short limit. This is only for a pool that hangs as it loads. */
enum { WHOLE_CHECK_SECONDS = 300 };

static child start_check(const pool_info *pool, guint32 seed, bool required_only) {
    json_auto_t *request =
        json_pack("{sI sb}", "seed", (json_int_t)seed, "required_only", required_only);
    job asked = pool_job(pool, "check-pool");
    asked.request = request;
    return job_start(&asked);
}

static json_t *finish_check(child process) {
    g_autofree char *failure = NULL;
    return job_finish(&process, WHOLE_CHECK_SECONDS, &failure)
               ?: json_pack("{so ss}", "text",
                            json_sprintf("  FAILED: the check itself %s\n", failure), "broken_rule",
                            "loading");
}

json_t *check_pool(const pool_info *pool, guint32 seed) {
    return finish_check(start_check(pool, seed, false));
}

static GPtrArray *plugins_in(const plan *plan) {
    GPtrArray *plugins = g_ptr_array_new();
    for (guint i = 0; i < plan->scenarios->len; i++) {
        const planned_scenario *where = plan->scenarios->pdata[i];
        for (guint j = 0; j < where->contenders->len; j++) {
            const pool_info *pool = contender_at(where, j)->pool;
            if (pool->plugin_digest && !pool->is_floor)
                add_once(plugins, pool);
        }
    }
    return plugins;
}

bool admit_plugins(plan *plan) {
    g_autoptr(GPtrArray) plugins = plugins_in(plan);
    bool all_admitted = true;
    child *checks = g_new(child, plugins->len);
    for (guint i = 0, started = 0; i < plugins->len; i++) {
        for (; started < MIN(plugins->len, i + g_get_num_processors()); started++)
            checks[started] = start_check(plugins->pdata[started], CHECK_DEFAULT_SEED, true);
        const pool_info *pool = plugins->pdata[i];
        json_auto_t *report = finish_check(checks[i]);
        if (!*member_text(report, "broken_rule"))
            continue;
        g_autofree char *text = g_strchomp(g_strdup(member_text(report, "text")));
        say("%s is not a correct pool, so it gets no timing:\n%s", pool->name, text);
        g_autofree char *reason =
            g_strdup_printf("it breaks the rule '%s'", member_text(report, "broken_rule"));
        plan_drop_pool(plan, pool, reason);
        all_admitted = false;
    }
    g_free(checks);
    return all_admitted;
}
