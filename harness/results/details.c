#include "harness/results/details.h"

#include "harness/results/format_1.h"
#include "harness/support/message.h"
#include "harness/support/text.h"
#include "harness/support/values.h"

#include <string.h>

char *details_path(const char *results_path) {
    int length = (int)strlen(results_path);
    if (length > 4 && g_ascii_strcasecmp(results_path + length - 4, ".csv") == 0)
        length -= 4;
    return g_strdup_printf("%.*s.json", length, results_path);
}

json_t *details_read(const char *results_path) {
    g_autofree char *path = details_path(results_path);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autofree char *text = text_read(path);
    json_error_t error;
    json_t *details = json_loads(text, 0, &error);
    if (!details)
        say("%s:%d: %s; going on without the run's details", path, error.line, error.text);
    if (member_number(details, "format") <= 1)
        format_1_upgrade_details(details);
    return details;
}

void details_write(const char *results_path, const json_t *details) {
    g_autofree char *path = details_path(results_path);
    g_autofree char *text = json_dumps(details, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    GError *error = NULL;
    if (!g_file_set_contents_full(
            path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
            0666, &error))
        refuse("%s", error->message);
}
