#include "harness/cli/command.h"
#include "harness/plan/build.h"
#include "harness/support/message.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

extern const command list_command, run_command, check_command, compare_command, plot_command,
    record_command, inspect_command;

static const command describe_build_command = {"describe-build", .run = build_describe_main};

static const command *const commands[] = {
    &list_command, &run_command,    &check_command,   &compare_command,
    &plot_command, &record_command, &inspect_command, &describe_build_command,
    NULL};

static void print_usage(FILE *out) {
    fputs("poolbench checks, measures and compares autorelease pools.\n\n", out);
    for (const command *const *each = commands; *each; each++)
        if ((*each)->summary)
            fprintf(out, "  %-8s %s\n", (*each)->name, (*each)->summary);
    fputs("\n'poolbench COMMAND --help' lists a command's options.\n", out);
}

static int dispatch(int argc, char **argv) {
    if (g_str_equal(argv[0], "--help") || g_str_equal(argv[0], "-h")) {
        print_usage(stdout);
        return EXIT_DONE;
    }
    if (g_str_equal(argv[0], "--version")) {
        puts("poolbench " POOLBENCH_VERSION);
        return EXIT_DONE;
    }
    const char *names[G_N_ELEMENTS(commands)] = {0}, **name = names;
    for (const command *const *each = commands; *each; each++) {
        if (g_str_equal(argv[0], (*each)->name))
            return (*each)->run(argc, argv);
        if ((*each)->summary)
            *name++ = (*each)->name;
    }
    refuse("%s", describe_unknown("command", argv[0], names));
}

/* A results file must not take a closed stream's number, and with it the messages. Writing to the
 * stand-in still fails, and a recorded program still finds the stream closed. */
static void reserve_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY | O_CLOEXEC);
}

int main(int argc, char **argv) {
    reserve_closed_streams();
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, children's exit statuses are lost */
    setlocale(LC_CTYPE, "");  /* characters only: numbers keep their decimal point */
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        refuse("cannot write to standard output: %s", g_strerror(errno));
    return status;
}
