#include "harness/run/sample_job.h"

#include "harness/plan/layouts.h"
#include "harness/plan/placement.h"
#include "harness/process/turns.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

#include <glib/gstdio.h>
#include <math.h>

child sample_job_start(const planned_scenario *where, const planned_contender *who,
                       sample_request request, const job *extras) {
    const pool_info *pool = who->pool;
    json_auto_t *cpus = placement_require(&who->setup);
    request.cpus = cpus;
    request.setup = who->setup;
    request.params = where->params;
    request.trace_path = where->trace ? where->trace->path : NULL;
    request.steps_path = where->trace && !pool->build->label ? where->trace->steps_path : NULL;
    request.measure = request.measure ?: where->measure;
    if (where->trace && *member_text(where->trace->description, "pool"))
        request.measure |= pool->is_recorded ? MEASURE_REPLAY_PARTS : MEASURE_NOTHING;

    /* The layout's lowest digits choose the code; the sample takes the rest for its data. */
    unsigned of_pool = request.layout, of_call = of_pool / CODE_LAYOUTS,
             of_libraries = of_call / CODE_LAYOUTS;
    g_autofree char *module =
        who->has_layouts ? layouts_copy(who->module, of_pool) : g_strdup(who->module);
    g_autofree char *shipped_call = g_build_filename(pool->build->modules, "call.so", NULL);
    const char *call = where->outside ? where->outside->call_binding : shipped_call;
    g_autofree char *moved_call = layouts_copy(call, of_call),
                    *any_library = layouts_copy(shipped_call, of_libraries);
    g_autofree char *folder = g_path_get_dirname(any_library);
    const char *users_folders = g_getenv("LD_LIBRARY_PATH");
    g_autofree char *libraries = pool->build->has_layouts
                                     ? g_strjoin(":", folder, users_folders, NULL)
                                     : g_strdup(users_folders ?: "");
    request.call_binding = pool->build->has_layouts ? moved_call : call;

    json_auto_t *as_json = request_to_json(&request);
    g_autofree char *debug = g_strdelimit(g_strdup(who->setup.of[AXIS_DEBUG]), "+", ',');
    /* mimalloc cannot be made to give back later what set-up has freed, so it must do so at once.
     */
    bool watches_resident = request.iterations && request.measure & MEASURE_MEMORY;
    const char *variables[] = {"LD_PRELOAD",
                               allocator_libraries[setup_keyword(&who->setup, AXIS_ALLOCATOR)],
                               "LD_LIBRARY_PATH",
                               libraries,
                               "ARPOOL_ALLOCATOR",
                               setup_uses_nursery(&who->setup) ? "nursery" : "malloc",
                               "ARPOOL_DEBUG",
                               g_str_equal(debug, "off") ? "" : debug,
                               watches_resident ? "MIMALLOC_DECOMMIT_DELAY" : NULL,
                               "0",
                               NULL};
    /* Addresses alone can move a cost by a tenth, so the samples of a round share theirs. */
    guint32 address_seed = turns_clear_predictor() ? request.layout * UINT32_C(0x9e3779b1) : 0;
    return job_start(&(job){pool->build->program, "take-sample", module, pool->settings, as_json,
                            variables, extras->input, extras->wrapper, address_seed});
}

double sample_timeout(const planned_scenario *where, const planned_contender *who) {
    return where->timeout ?: 60 + 20 * setup_number(&who->setup, AXIS_MIN_TIME);
}

/* Every contender does the same work: enough that a small pool's survivors have built up. */
double measure_resident(const planned_scenario *where, const planned_contender *who,
                        char **failure) {
    const double ops = 1e5;
    child process =
        sample_job_start(where, who,
                         (sample_request){.measure = MEASURE_MEMORY,
                                          .iterations = (uint64_t)ceil(ops / where->demand.ops)},
                         &(job){0});
    json_auto_t *reply = job_finish(&process, sample_timeout(where, who), failure);
    const json_t *bytes = json_object_get(reply, "resident_peak_bytes");
    return bytes ? json_number_value(bytes) : NAN;
}

static json_t *count_under(const char *const *wrapper, const planned_scenario *where,
                           const planned_contender *who, char **failure) {
    enum { VALGRIND_SLOWDOWN = 20 };
    /* Enough that the few hundred instructions of the harness do not show. */
    double ops = who->pool->typical_ns ? 2e3 : 2e5;
    child process =
        sample_job_start(where, who,
                         (sample_request){.measure = MEASURE_INSTRUCTIONS,
                                          .iterations = (uint64_t)ceil(ops / where->demand.ops)},
                         &(job){.wrapper = wrapper});
    return job_finish(&process, VALGRIND_SLOWDOWN * sample_timeout(where, who), failure);
}

/* Callgrind writes a file as the count starts, one as it ends, and one at exit. Only the second is
 * of use. Its option to zero the count in place of the first would zero only one thread's. */
static double count_with_valgrind(const planned_scenario *where, const planned_contender *who,
                                  char **failure) {
    GError *error = NULL;
    g_autofree char *folder = g_dir_make_tmp("poolbench-XXXXXX", &error), *text = NULL;
    if (!folder)
        refuse("%s", error->message);
    g_autofree char *option = g_strdup_printf("--callgrind-out-file=%s/count", folder);
    const char *valgrind[] = {"valgrind",
                              "--tool=callgrind",
                              "--quiet",
                              "--vgdb=no",
                              "--max-threads=5000",
                              option,
                              "--dump-before=poolbench_count_starts",
                              "--dump-before=poolbench_count_ends",
                              NULL};
    json_auto_t *reply = count_under(valgrind, where, who, failure);
    for (const char *const *name = (const char *[]){"count", "count.1", "count.2", NULL}; *name;
         name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (!name[1])
            g_file_get_contents(path, &text, NULL, NULL);
        g_remove(path);
    }
    g_remove(folder);
    const char *total = strstr(text ?: "", "\ntotals: ");
    if (reply && total)
        return g_ascii_strtod(strchr(total, ' '), NULL) / member_number(reply, "ops");
    *failure = *failure ?: g_strdup("failed: Valgrind left no count of instructions");
    return 0;
}

double count_instructions(const planned_scenario *where, const planned_contender *who,
                          char **failure) {
    json_auto_t *reply = count_under(NULL, where, who, failure);
    if (!reply || json_object_get(reply, "instructions"))
        return reply ? member_number(reply, "instructions") / member_number(reply, "ops") : 0;
    g_autofree char *valgrind = g_find_program_in_path("valgrind");
    if (!valgrind)
        refuse(
            "this CPU gives no count of instructions, and Valgrind, which would, is not installed");
    return count_with_valgrind(where, who, failure);
}
