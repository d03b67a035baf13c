#include "harness/cli/command.h"
#include "harness/support/message.h"
#include "harness/trace/record/gaps.h"
#include "harness/trace/record/launch.h"

#include <inttypes.h>
#include <sys/wait.h>

extern const command record_command;

static char *describe_ending(int wait_status) {
    if (WIFSIGNALED(wait_status))
        return g_strdup_printf("was ended by a signal (%s)", g_strsignal(WTERMSIG(wait_status)));
    return g_strdup_printf("exited with status %d", WEXITSTATUS(wait_status));
}

static int record(int argc, char **argv) {
    g_autofree char *out = NULL;
    const GOptionEntry options[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "The trace to write; it must not exist", "FILE"},
        G_OPTION_ENTRY_NULL};
    g_auto(GStrv) arguments = command_parse(&record_command, options, argc, argv);
    if (!out || !arguments[0])
        refuse("%s is missing. Use: poolbench record --out FILE -- PROGRAM [ARG...]",
               out ? "the program" : "--out");

    collector calls = collector_new();
    recordings traces = recordings_new(out); /* now, so that a long run has somewhere to go */
    int wait_status, start_error = run_recorded(arguments, &calls, &traces, &wait_status);
    recording_totals kept = recordings_finish(&traces);
    if (start_error)
        refuse("cannot run '%s': %s", arguments[0], g_strerror(start_error));
    if (traces.error)
        refuse("cannot write all of %s: %s. The program ran on unrecorded.", out,
               g_strerror(traces.error));
    bool has_gaps = say_gaps(&calls.spool->header);
    if (!kept.autoreleases)
        refuse("nothing recorded: '%s' %s and %s.", arguments[0], describe_ending(wait_status),
               explain_silence(&calls.spool->header, traces.saw_pools, has_gaps));
    say("recorded %" PRIu64 " events of %" PRIu64 " thread%s in %s (%" PRIu64 " bytes)",
        kept.events, kept.threads, kept.threads == 1 ? "" : "s", out, kept.bytes);
    return end_like_program(wait_status);
}

const command record_command = {"record", "-- PROGRAM [ARG...]",
                                "Record how an unmodified program uses pools and objects", record};
