#include "harness/process/descendants.h"

#include <fcntl.h>
#include <glib.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t pids[1024];
    size_t count;
} process_list;

static process_list inherited;
static const char *volatile farewell = "";

/* Signal handlers call this, so it allocates nothing. */
static process_list list_children(void) {
    process_list children = {0};
    char text[2 * G_N_ELEMENTS(children.pids)];
    int file = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
    ssize_t length = read(file, text, sizeof text);
    close(file);
    for (ssize_t i = 0; i < length; i++)
        if (g_ascii_isdigit(text[i]))
            children.pids[children.count] = 10 * children.pids[children.count] + text[i] - '0';
        else
            children.count++;
    return children;
}

static bool is_inherited(pid_t pid) {
    for (size_t i = 0; i < inherited.count; i++)
        if (inherited.pids[i] == pid)
            return true;
    return false;
}

/* Each death hands us the next generation. */
void descendants_end(void) {
    for (bool found = true; found;) {
        process_list children = list_children();
        found = false;
        for (size_t i = 0; i < children.count; i++)
            if (!is_inherited(children.pids[i]) && kill(children.pids[i], SIGKILL) == 0)
                found |= waitpid(children.pids[i], NULL, 0) > 0;
    }
}

static void on_signal(int number) {
    descendants_end();
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, farewell, strlen(farewell));
    raise(number);
}

void descendants_adopt(void) {
    inherited = list_children();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

char *descendants_first_running(void) {
    process_list children = list_children();
    for (size_t i = 0; i < children.count; i++) {
        g_autofree char *path = g_strdup_printf("/proc/%d/comm", children.pids[i]);
        char *name;
        if (!is_inherited(children.pids[i]) && waitpid(children.pids[i], NULL, WNOHANG) == 0 &&
            g_file_get_contents(path, &name, NULL, NULL))
            return g_strchomp(name);
    }
    return NULL;
}

void descendants_watch(void) {
    descendants_adopt();
    struct sigaction once = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* nohup */
        sigaction(SIGHUP, &once, NULL);
    atexit(descendants_end);
}

void descendants_set_farewell(const char *message) {
    farewell = message;
}
