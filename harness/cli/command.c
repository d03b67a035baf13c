#include "harness/cli/command.h"

#include "harness/support/message.h"

static GOptionGroup *next_options;

void command_add_options(const GOptionEntry *options) {
    if (!next_options)
        next_options = g_option_group_new(NULL, NULL, NULL, NULL, NULL);
    g_option_group_add_entries(next_options, options);
}

GStrv command_parse(const command *self, const GOptionEntry *options, int argc, char **argv) {
    GStrv operands = NULL;
    const GOptionEntry rest[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, self->operands},
        G_OPTION_ENTRY_NULL};
    g_autofree char *invocation = g_strconcat("poolbench ", self->name, NULL);
    g_set_prgname(invocation);

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, self->summary);
    if (options)
        command_add_options(options);
    command_add_options(rest);
    g_option_context_set_main_group(context, g_steal_pointer(&next_options));

    GError *error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        refuse("%s. See '%s --help'.", error->message, invocation);
    return operands ? operands : g_new0(char *, 1);
}
