#include "harness/report/summary.h"

enum { MAX_LINES = 40 };

static size_t count_lines(const char *text) {
    size_t lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static char *text_of(table *const *tables) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    for (; *tables; tables++)
        table_print(*tables, STYLE_TERMINAL, out);
    fclose(out);
    return text;
}

static bool fit(table *const *tables, size_t room) {
    g_autofree char *text = text_of(tables);
    return count_lines(text) <= room;
}

/* A small run has room for its tables in full. */
static bool print_details(const comparison *self, size_t room, FILE *out) {
    if (self->results->contenders->len > room)
        return false;
    g_autofree char *text = NULL;
    size_t length;
    FILE *details = open_memstream(&text, &length);
    summary_print_costs(self, STYLE_TERMINAL, details);
    summary_print_ranking(self, STYLE_TERMINAL, details);
    fclose(details);
    return count_lines(text) <= room && fputs(text, out) >= 0;
}

void summary_print_brief(const comparison *self, const char *full_command, FILE *out) {
    g_autoptr(GArray) standings = standings_of(self);
    g_autoptr(table) notes = summary_notes(self), means = summary_means(self, standings),
                     losses = summary_losses(self, standings),
                     answer = summary_answer(self, standings), caveats = summary_caveats(self),
                     gains = summary_gains(self);
    table *const shown[] = {notes, means, losses, answer, caveats, gains, NULL};

    /* What gives way, in this order, and how much of it stays. The sentences never do. */
    const struct {
        table *cut;
        guint kept;
    } cuts[] = {{losses, 5}, {caveats, 1}, {notes, 3},  {losses, 2}, {notes, 1},
                {means, 4},  {caveats, 0}, {losses, 1}, {notes, 0}};
    notes->max_items = means->max_items = losses->max_items = caveats->max_items = MAX_LINES;
    for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++)
        while (cuts[i].cut->max_items > cuts[i].kept && !fit(shown, MAX_LINES - 2))
            cuts[i].cut->max_items--;

    g_autofree char *text = text_of(shown);
    if (!print_details(self, MAX_LINES - MIN(count_lines(text), MAX_LINES), out))
        fprintf(out, "The full tables: %s\n\n", full_command);
    fputs(text, out);
}
