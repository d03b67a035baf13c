/* The program that poolbench runs for all that needs a pool loaded. process/job.h starts it. */
#include "harness/check/check.h"
#include "harness/process/child.h"
#include "harness/process/tls.h"
#include "harness/sample/sample.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

static json_t *describe(pool_module module) {
    const arpool_plugin *pool = module.pool;
    json_t *inlined = json_object();
    for (size_t i = 0; module.binding && module.binding->workloads[i]; i++)
        json_object_set_new(inlined, module.binding->workloads[i]->name, json_true());
    return json_pack("{ss ss sI sI sb sb sb sb sb sb so so}", "name", pool->name, "summary",
                     g_utf8_make_valid(pool->summary ?: "", -1), "max_depth",
                     (json_int_t)pool->max_depth, "typical_ns", (json_int_t)pool->typical_ns,
                     "stacks", pool->switch_stack != NULL, "allocates", pool->allocate != NULL,
                     "later", pool->catch_up != NULL, "helpers", pool->uses_helper_threads, "floor",
                     pool->releases_at_once, "inline_only",
                     module.binding && module.binding->is_direct, "inline", inlined, "files",
                     module_files(module));
}

int main(int argc, char **argv) {
    json_t *request = argc == 5 ? json_loads(argv[4], 0, NULL) : NULL;
    if (!request)
        refuse("this program is for poolbench's own use. See 'poolbench --help'.");
    const char *command = argv[1], *path = argv[2], *settings = argv[3];
    if (g_str_equal(command, "take-sample"))
        child_reply(sample_take(path, settings, request_from_json(request)));

    tls_grow_stacks(path, 0);
    pool_module module = module_open(path, settings);
    if (g_str_equal(command, "check-pool"))
        child_reply(check_all_rules(&(checker){module.pool, .seed = member_number(request, "seed")},
                                    json_is_true(json_object_get(request, "required_only"))));
    if (module.pool->process_start)
        module.pool->process_start();
    child_reply(describe(module));
}
