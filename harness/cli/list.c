#include "harness/cli/command.h"
#include "harness/model/workloads.h"
#include "harness/plan/outside.h"
#include "harness/plan/suite.h"
#include "harness/support/message.h"
#include "harness/support/paths.h"

extern const command list_command;

static void list_pools(char **plugins) {
    g_autoptr(pool_catalog) catalog = catalog_new(plugins, NULL);
    g_autoptr(GPtrArray) pools = catalog_select(catalog, "all", "list", NULL);
    puts("Pools (--impl)");
    for (guint i = 0; i < pools->len; i++) {
        const pool_info *pool = pools->pdata[i];
        printf("  %-14s %-12s %s\n", pool->name,
               json_object_size(pool->inline_workloads) ? "inline,call" : "call", pool->summary);
    }
    g_autofree char *folder = module_path("direct");
    g_auto(GStrv) names = names_in_folder(folder, ".so");
    g_autofree char *joined = g_strjoinv(", ", names);
    printf("\nDirect contenders (--impl), each with its own version of a workload or two\n  %s\n",
           joined);
}

static void list_workloads(void) {
    puts("\nWorkloads (--workload), with their parameters' defaults (--set)");
    g_autoptr(GPtrArray) known = known_workloads();
    for (guint index = 0; index < known->len; index++) {
        const workload *each = known->pdata[index];
        printf("  %-14s %s\n", each->name, each->summary ?: "");
        for (size_t i = 0; i < workload_param_count(each); i++) {
            const workload_param *param = &each->params[i];
            printf("  %-14s   %s=%ld (%ld to %ld)\n", "", param->name, param->default_value,
                   param->min, param->max);
        }
    }
}

static void list_suites(void) {
    g_auto(GStrv) names = shipped_suites();
    g_autofree char *folder = data_path("suites"), *joined = g_strjoinv(", ", names);
    printf("\nSuites, to run by name or to copy from %s\n  %s\n", folder, joined);
}

static int list(int argc, char **argv) {
    g_auto(GStrv) plugins = NULL;
    g_auto(GStrv) workloads = NULL;
    const GOptionEntry options[] = {{"plugin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &plugins,
                                     "Also list a pool of your own", "FILE"},
                                    {"workload", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &workloads,
                                     "Also list a workload of your own", "FILE.c"},
                                    G_OPTION_ENTRY_NULL};
    g_auto(GStrv) operands = command_parse(&list_command, options, argc, argv);
    if (*operands)
        refuse("list takes no operand, but got '%s'", *operands);
    for (char **file = workloads; file && *file; file++)
        outside_load(*file);
    list_pools(plugins);
    list_workloads();
    list_suites();
    return EXIT_DONE;
}

const command list_command = {"list", "", "Name the pools, workloads and suites", list};
