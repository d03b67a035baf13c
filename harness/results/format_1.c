#include "harness/results/format_1.h"

#include "harness/support/values.h"

/* Its builds have no digest of their binaries, so they are told apart by all that is said of them.
 */
void format_1_upgrade_details(json_t *details) {
    json_t *build = json_object_get(details, "build"), *entry;
    g_autofree char *description = json_dumps(build, JSON_SORT_KEYS);
    g_autofree char *digest =
        description ? g_compute_checksum_for_string(G_CHECKSUM_MD5, description, -1) : NULL;
    if (digest)
        json_object_set_new(build, "digest", json_stringn(digest, 12));
    size_t index;
    json_array_foreach (json_object_get(details, "left_out"), index, entry) {
        bool broke_rule = g_str_has_prefix(member_text(entry, "reason"), "it breaks the rule");
        json_object_set_new(entry, "broke_rule", json_boolean(broke_rule));
    }
}

void format_1_upgrade_row(result_row *row, const json_t *details) {
    if (g_ascii_strcasecmp(setup_text(&row->setup, AXIS_IMPL), "none") == 0)
        row->role = ROLE_FLOOR;
    row->metrics[metric_named("code_layouts")] = 1;
    const char *run = member_text(details, "run");
    if (*run && g_ascii_strcasecmp(run, row->run) != 0) /* joined with another run's rows */
        return;
    const json_t *build = json_object_get(details, "build");
    row->setup.of[AXIS_BUILD] = axis_value(AXIS_BUILD, member_text(build, "digest"));
    row->compiler = g_intern_string(member_text(build, "compiler"));
}
