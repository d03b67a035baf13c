#include "harness/trace/describe.h"

#include "harness/trace/survey.h"

static json_t *name_of(const char *path, uint32_t checksum) {
    g_autofree char *stem = g_path_get_basename(path);
    if (g_str_has_suffix(stem, ".trace"))
        *strrchr(stem, '.') = '\0';
    /* The name goes into `params`, where spaces and punctuation have a meaning. */
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-.", '_');
    return json_sprintf("%s@%08x", stem, checksum);
}

json_t *trace_describe(trace_events *events, const char *path) {
    const trace_state *state = &events->state;
    const trace_reader *reader = &events->reader;
    pool_survey *pools = pool_survey_new();
    life_survey *lives = life_survey_new();
    for (trace_event event; events_next(events, &event);) {
        pool_survey_add(pools, state, event);
        life_survey_add(lives, state, event);
    }
    // clang-format off
    json_auto_t *description = json_pack("{so si sb sI sI sI so? ss? ss?}",
        "name", name_of(path, reader->checksum),
        "format", reader->version,
        "truncated", reader->truncated,
        "bytes", (json_int_t)reader->offset,
        "events", (json_int_t)events_count(events),
        "threads", (json_int_t)events_threads(events),
        "cpu_seconds", state->cpu_microseconds ? json_real(state->cpu_microseconds / 1e6) : NULL,
        "pool", state->pool,
        "allocator", state->allocator);
    // clang-format on
    pool_survey_finish(pools, state, description);
    life_survey_finish(lives, state, description);
    return reader->failure ? NULL : json_incref(description);
}
