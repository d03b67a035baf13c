#include "harness/plan/outside.h"

#include "harness/model/workloads.h"
#include "harness/plan/compile.h"
#include "harness/plan/suite.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

#include <dlfcn.h>

#define UNIT "workloads/support/outside.h"

static GSList *loaded;

const outside_workload *outside_find(const workload *workload) {
    for (const GSList *each = loaded; each; each = each->next)
        if (((outside_workload *)each->data)->workload == workload)
            return each->data;
    return NULL;
}

GPtrArray *known_workloads(void) {
    GPtrArray *known = g_ptr_array_new();
    for (const workload *const *each = poolbench_binding.workloads; *each; each++)
        g_ptr_array_add(known, (void *)*each);
    for (const GSList *each = loaded; each; each = each->next)
        g_ptr_array_add(known, (void *)((outside_workload *)each->data)->workload);
    return known;
}

static void validate_params(const workload *self, const char *file) {
    for (size_t i = 0; i < workload_param_count(self); i++) {
        const workload_param *param = &self->params[i];
        if (!is_plain_name(param->name))
            refuse("%s: the parameter '%s' must have " PLAIN_NAME, file, param->name);
        bool is_taken = false;
        for (const suite_key *key = suite_keys(); key->name; key++)
            is_taken |= g_str_equal(key->name, param->name);
        for (size_t earlier = 0; earlier < i; earlier++)
            is_taken |= g_str_equal(self->params[earlier].name, param->name);
        if (is_taken)
            refuse("%s: '%s' is already a parameter, or a key of suites; give it another name",
                   file, param->name);
        if (param->min < 0 || param->default_value < param->min ||
            param->default_value > param->max)
            refuse("%s: write the parameter '%s' as {name, default, min, max}, with 0 <= min <= "
                   "default <= max",
                   file, param->name);
    }
}

static void validate(const workload *self, const char *file) {
    if (!self->name)
        refuse("%s defines no workload: it needs WORKLOAD(mine) = {.name = \"mine\", ...};", file);
    if (!is_plain_name(self->name))
        refuse("%s: the workload's .name must have " PLAIN_NAME, file);
    bool is_taken = g_str_equal(self->name, "all") || g_str_equal(self->name, "suite");
    g_autoptr(GPtrArray) known = known_workloads();
    for (guint i = 0; i < known->len; i++)
        is_taken |= g_str_equal(((workload *)known->pdata[i])->name, self->name);
    if (is_taken)
        refuse("%s: the name '%s' is already taken; change its .name", file, self->name);
    if (!self->run || !self->verify)
        refuse("%s: the workload has no .%s", file, self->run ? "verify" : "run");
    validate_params(self, file);
}

const workload *outside_load(const char *file) {
    g_autofree char *flag = compile_flag_naming("BINDING_WORKLOAD", file);
    for (const GSList *each = loaded; each; each = each->next)
        if (g_str_equal(((outside_workload *)each->data)->flag, flag))
            return ((outside_workload *)each->data)->workload;
    char *module = compile_module(&(module_recipe){file, .unit = UNIT, .flags = {flag}});
    void *library = dlopen(module, RTLD_NOW);
    if (!library)
        refuse("%s cannot be loaded: %s", file, dlerror());
    const workload_binding *binding = dlsym(library, "poolbench_binding");
    validate(*binding->workloads, file);
    outside_workload *self = g_new(outside_workload, 1);
    *self = (outside_workload){*binding->workloads, g_strdup(file), g_steal_pointer(&flag), module,
                               g_hash_table_new(g_str_hash, g_str_equal)};
    loaded = g_slist_append(loaded, self);
    return self->workload;
}

const char *outside_inline_binding(const outside_workload *self, const pool_info *pool) {
    char *module = g_hash_table_lookup(self->inline_bindings, pool->inline_flag);
    if (module)
        return module;
    /* The pool's own module, and then the libraries that it brings. */
    g_auto(GStrv) files = bytes_list_from_json(json_object_get(pool->description, "files"));
    g_autofree char *what = g_strconcat(self->file, " with ", pool->name, NULL);
    module = compile_module(&(module_recipe){
        what,
        ". The inline binding makes one file of the two, so their names must differ.",
        UNIT,
        {self->flag, pool->inline_flag, "-w"}, /* its warnings were shown once */
        (const char *const *)files + 1});
    g_hash_table_insert(self->inline_bindings, (char *)pool->inline_flag, module);
    return module;
}
