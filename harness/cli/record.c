#include "harness/cli/command.h"
#include "harness/support/message.h"
#include "harness/trace/collect.h"
#include "harness/trace/launch.h"
#include "harness/trace/load.h"

#include <errno.h>
#include <sys/wait.h>

extern const command record_command;

/* Before the program runs, so that a long run cannot end with nowhere to go. */
static FILE *create_trace_file(const char *path) {
    FILE *file = fopen(path, "wbxe");
    if (!file && errno == EEXIST)
        refuse("%s exists already; remove it or choose another --out", path);
    if (!file)
        refuse("cannot create %s: %s", path, g_strerror(errno));
    return file;
}

static char *describe_ending(int wait_status) {
    if (WIFSIGNALED(wait_status))
        return g_strdup_printf("was ended by a signal (%s)", g_strsignal(WTERMSIG(wait_status)));
    return g_strdup_printf("exited with status %d", WEXITSTATUS(wait_status));
}

static const char *explain_silence(const spool *recording) {
    if (!recording->recorder_loaded)
        return "never started the recorder. A static or set-user-ID program cannot be recorded";
    if (recording->chunks_wanted > 0)
        return "autoreleased no object into a pool";
    return "used neither NSAutoreleasePool nor the objc_autoreleasePool functions of a shared "
           "library. Pools that are inlined or linked statically cannot be seen";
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

    g_autofree char *spool_path = NULL;
    const spool *recording = spool_create(&spool_path);
    FILE *file = create_trace_file(out);
    finished_program program;
    int error = run_recorded(arguments, spool_path, &program);
    if (error) {
        remove(out);
        refuse("cannot run '%s': %s", arguments[0], g_strerror(error));
    }

    spool_write_trace(recording, program.process, file);
    if (ferror(file) | fclose(file))
        refuse("cannot write all of %s: %s", out, g_strerror(errno));
    g_autoptr(trace) written = trace_load(out);
    if (written->autoreleases == 0) {
        remove(out);
        refuse("nothing recorded: '%s' %s and %s.", arguments[0],
               describe_ending(program.wait_status), explain_silence(recording));
    }
    say("recorded %zu events of %zu thread%s in %s (%zu bytes)", written->events, written->threads,
        written->threads == 1 ? "" : "s", out, written->bytes);
    return end_like_program(program.wait_status);
}

const command record_command = {"record", "-- PROGRAM [ARG...]",
                                "Record how an unmodified program uses its pools", record};
