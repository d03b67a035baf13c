#include "harness/cli/selection.h"

#include "harness/support/message.h"

GStrv selection_parse(selection *self, const command *which, const GOptionEntry *options, int argc,
                      char **argv) {
    const GOptionEntry shared[] = {
        {"impl", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->filter.impl,
         "Only these pools; * stands for any text", "a,b"},
        {"workload", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->filter.workload,
         "Only these workloads", "a,b"},
        {"binding", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->filter.binding, "Only this binding",
         "BINDING"},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &self->baseline, BASELINE_HELP, "IMPL[/BINDING]"},
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &self->metric,
         "What is compared: time (the default), instructions or cycles", "METRIC"},
        {"against", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->against,
         "Show how costs changed in this later run; repeat it for shards", "NEW.csv"},
        G_OPTION_ENTRY_NULL};
    return command_parse_both(which, shared, options, argc, argv);
}

metric selection_load(selection *self, GStrv paths) {
    if (self->baseline && self->against)
        refuse("--baseline does not go with --against, which compares each pool with itself");
    self->results = dataset_load((const char *const *)paths);
    self->later = self->against ? dataset_load((const char *const *)self->against) : NULL;
    dataset_keep(self->results, self->later, &self->filter, self->baseline);
    if (self->later)
        dataset_choose_metric(self->later, self->metric);
    return dataset_choose_metric(self->results, self->metric);
}

void selection_clear(selection *self) {
    g_free(self->baseline);
    g_free(self->metric);
    g_strfreev(self->against);
    g_strfreev(self->filter.impl);
    g_strfreev(self->filter.workload);
    g_strfreev(self->filter.binding);
    g_clear_pointer(&self->results, dataset_free);
    g_clear_pointer(&self->later, dataset_free);
}
