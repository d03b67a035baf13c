#include "harness/support/message.h"

#include <stdio.h>
#include <stdlib.h>

static void say_list(const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    fprintf(stderr, "poolbench: %s\n", text);
}

void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
}

void refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
    /* Not exit: nothing needs tidying, and a leak checker would change the status. */
    fflush(NULL);
    _Exit(EXIT_BAD_INPUT);
}

/* Whether at most `edits` insertions, deletions and substitutions turn one name into the other. */
static gboolean within_edits(const char *a, const char *b, int edits) {
    while (*a && g_ascii_tolower(*a) == g_ascii_tolower(*b)) {
        a++;
        b++;
    }
    if (!*a && !*b)
        return TRUE;
    return edits > 0 && ((*a && within_edits(a + 1, b, edits - 1)) ||
                         (*b && within_edits(a, b + 1, edits - 1)) ||
                         (*a && *b && within_edits(a + 1, b + 1, edits - 1)));
}

static const char *nearest(const char *name, const char *const *known) {
    for (int edits = 0; edits <= 2; edits++)
        for (const char *const *candidate = known; *candidate; candidate++)
            if (within_edits(name, *candidate, edits))
                return *candidate;
    return NULL;
}

char *describe_unknown(const char *kind, const char *name, const char *const *known) {
    g_autofree char *choices = g_strjoinv(", ", (char **)known);
    const char *guess = nearest(name, known);
    if (guess)
        return g_strdup_printf("unknown %s '%s'; did you mean '%s'? Choose from: %s.", kind, name,
                               guess, choices);
    return g_strdup_printf("unknown %s '%s'. Choose from: %s.", kind, name, choices);
}

int choose(const char *kind, const char *name, const char *const *known, const char *origin) {
    for (int i = 0; known[i]; i++)
        if (g_ascii_strcasecmp(name, known[i]) == 0)
            return i;
    refuse("%s%s%s", origin ?: "", origin ? ": " : "", describe_unknown(kind, name, known));
}
