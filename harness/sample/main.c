/* Hidden: says what a pool's module holds. */
#include "harness/cli/command.h"
#include "harness/sample/module.h"

static int describe(int argc, char **argv) {
    child_job job = child_job_from(argc, argv);
    pool_module module = module_load(&job);
    const arpool_plugin *pool = module.pool;

    json_t *inlined = json_object();
    const workload_binding *binding = module.inline_binding;
    for (size_t i = 0; binding && binding->first + i != binding->end; i++)
        json_object_set_new(inlined, binding->first[i]->name, json_true());
    child_reply(json_pack("{ss ss sI sI sI so}", "name", pool->name, "summary",
                          g_utf8_make_valid(pool->summary ?: "", -1), "promises",
                          (json_int_t)pool->promises, "max_depth", (json_int_t)pool->max_depth,
                          "typical_ns", (json_int_t)pool->typical_ns, "inline", inlined));
}

const command describe_command = {.name = "describe-pool", .run = describe};
