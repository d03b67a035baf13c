#include "harness/results/details.h"

#include "harness/support/message.h"
#include "harness/support/text.h"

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
    return details;
}

const char *details_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}
