#include "harness/cli/command.h"

#include "harness/support/message.h"

GStrv command_parse_both(const command *self, const GOptionEntry *shared,
                         const GOptionEntry *options, int argc, char **argv) {
    GStrv operands = NULL;
    const GOptionEntry rest[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, self->operands},
        G_OPTION_ENTRY_NULL};
    g_autofree char *invocation = g_strconcat("poolbench ", self->name, NULL);
    g_set_prgname(invocation);

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, self->summary);
    if (shared)
        g_option_context_add_main_entries(context, shared, NULL);
    if (options)
        g_option_context_add_main_entries(context, options, NULL);
    g_option_context_add_main_entries(context, rest, NULL);

    GError *error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        refuse("%s. See '%s --help'.", error->message, invocation);
    return operands ? operands : g_new0(char *, 1);
}
