#include "harness/check/check.h"
#include "harness/cli/command.h"
#include "harness/process/descendants.h"
#include "harness/run/admission.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

extern const command check_command;

static bool check_and_print(const pool_info *pool, guint32 seed) {
    if (pool->is_floor) {
        printf("%s: not a pool, so not checked. It releases at once, to show the floor.\n",
               pool->name);
        return true;
    }
    json_auto_t *report = check_pool(pool, seed);
    const char *broken_rule = member_text(report, "broken_rule"),
               *text = member_text(report, "text");
    if (*broken_rule)
        printf("%s: FAILED, breaks the rule '%s'\n%s", pool->name, broken_rule, text);
    else
        printf("%s: passed\n%s", pool->name, text);
    return !*broken_rule;
}

static int check(int argc, char **argv) {
    descendants_watch();
    g_auto(GStrv) lists = NULL;
    g_auto(GStrv) plugins = NULL;
    g_autofree char *seed_text = NULL;
    const GOptionEntry options[] = {
        {"impl", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &lists,
         "Pools, by name (default: the plug-ins, or else all)", "a,b"},
        {"plugin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &plugins,
         "A pool of your own: FILE.c or FILE.so", "FILE"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed_text, "For other random sequences", "N"},
        G_OPTION_ENTRY_NULL};
    g_auto(GStrv) operands = command_parse(&check_command, options, argc, argv);
    if (*operands)
        refuse("check takes no operand, but got '%s'. Use --impl NAME or --plugin FILE.",
               *operands);
    guint32 seed =
        seed_text ? whole_number(seed_text, 0, G_MAXUINT32, "--seed") : CHECK_DEFAULT_SEED;

    g_autoptr(pool_catalog) catalog = catalog_new(plugins, NULL);
    g_autofree char *list = lists ? g_strjoinv(",", lists) : plugins ? NULL : g_strdup("all");
    g_autoptr(GPtrArray) pools = catalog_select(catalog, list, "--impl", NULL);
    bool passed = true;
    for (guint i = 0; i < pools->len; i++) {
        if (i > 0)
            putchar('\n');
        passed &= check_and_print(pools->pdata[i], seed);
        fflush(stdout);
    }
    return passed ? EXIT_DONE : EXIT_FAILED;
}

const command check_command = {"check", "", "Hold pools to the rules, and show any they break",
                               check};
