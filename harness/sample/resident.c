/* The growth of the process's anonymous resident memory, from the end of the workload's set-up to
 * its peak. Unlike an allocator's own counters, it treats every allocator alike.
 *
 * The kernel's high-water mark would not do: it includes mapped files, and is kept in batches
 * larger than some workloads. An exact reading walks the page tables, so it is taken only when page
 * faults say that memory has grown. */
#include "harness/sample/allocator.h"
#include "harness/sample/observers.h"

#include <fcntl.h>
#include <math.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    AUTORELEASES_BETWEEN_LOOKS = 64,
    GROWTH_BETWEEN_READINGS = 256, /* one part in so many, which a peak may be missed by */
};

/* A pool's functions take no context, so the pass that is running is found here. */
static struct resident_pass {
    const arpool_plugin *pool;
    GMutex lock;
    unsigned threads_setting_up;
    bool is_watching;
    double start, latest, peak; /* bytes */
    long faults;                /* at the latest reading */
} * current;

/* NAN if the kernel does not say. It allocates nothing. */
static double anonymous_bytes(void) {
    static const char field[] = "\nAnonymous:";
    char text[2048] = "";
    int file = open("/proc/self/smaps_rollup", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NAN;
    const char *line = read(file, text, sizeof text - 1) > 0 ? strstr(text, field) : NULL;
    close(file);
    return line ? 1024.0 * (double)strtol(line + strlen(field), NULL, 10) : NAN;
}

static long page_faults(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
}

static void take_reading(void) {
    current->faults = page_faults();
    current->latest = anonymous_bytes();
    current->peak = fmax(current->peak, current->latest);
}

static void look(void) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&current->lock);
    double growth = (double)(page_faults() - current->faults) * getpagesize();
    if (current->is_watching &&
        current->latest + growth >
            current->peak + (current->peak - current->start) / GROWTH_BETWEEN_READINGS)
        take_reading();
}

static void watched_autorelease(void *object) {
    static _Thread_local unsigned count;
    current->pool->autorelease(object);
    if (++count % AUTORELEASES_BETWEEN_LOOKS == 0)
        look();
}

static void watched_pop(void *token) {
    look();
    current->pool->pop(token);
}

/* What set-up has freed would otherwise serve the workload without counting. */
static void start_watching(G_GNUC_UNUSED const workload_task *task) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&current->lock);
    allocator_purge();
    if (--current->threads_setting_up)
        return;
    take_reading();
    current->start = current->latest;
    current->is_watching = true;
}

static void stop_watching(bool is_on) {
    if (is_on)
        return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&current->lock);
    take_reading();
    current->is_watching = false;
}

void observe_resident(team_options team, uint64_t iterations, json_t *reply) {
    if (!team.workload) /* it is written straight on a library, so there are no calls to watch */
        return;
    /* With huge pages, the figure would follow the machine's settings, in steps of 2 MiB. */
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    const arpool_plugin pool = team.task.pool;
    struct resident_pass pass = {&pool, .threads_setting_up = team.task.threads};
    current = &pass;
    team.task.pool.autorelease = watched_autorelease;
    team.task.pool.pop = watched_pop;
    team.pool_use_starts = start_watching;
    team.sleeps = true;
    pass_run(&team, (pass_options){.iterations = iterations, .watch = stop_watching});
    current = NULL;
    reply_set(reply, "resident_peak_bytes", pass.peak - pass.start);
}
