#include "harness/trace/collect.h"

#include "harness/support/message.h"
#include "harness/trace/translate.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

spool *spool_create(char **path) {
    int file = memfd_create("poolbench-spool", MFD_CLOEXEC);
    spool *self = MAP_FAILED;
    sighandler_t inherited = signal(SIGXFSZ, SIG_IGN); /* the program is to inherit it too */
    if (file >= 0 && ftruncate(file, sizeof *self) == 0)
        self = mmap(NULL, sizeof *self, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (self == MAP_FAILED)
        refuse("cannot reserve 1 GiB of address space to record into: %s. Raise ulimit -v or -f.",
               g_strerror(errno));
    signal(SIGXFSZ, inherited);
    self->magic = SPOOL_MAGIC;
    /* By path, so that the program inherits no descriptor that it could close or trip over. */
    *path = g_strdup_printf("/proc/%d/fd/%d", getpid(), file);
    return self;
}

/* The first chunk of each thread, in the order of their first calls. */
static GPtrArray *find_threads(const spool *self) {
    GPtrArray *threads = g_ptr_array_new();
    uint64_t wanted = self->chunks_wanted;
    for (uint64_t i = 0; i < MIN(wanted, SPOOL_CHUNKS); i++)
        if (self->chunks[i].count > 0 && self->chunks[i].is_first)
            g_ptr_array_add(threads, (gpointer)&self->chunks[i]);
    return threads;
}

static size_t count_calls(const spool_chunk *chunk) {
    size_t calls = chunk->count;
    while (chunk->next) {
        chunk += chunk->next;
        calls += chunk->count;
    }
    return calls;
}

static pid_t choose_process(const GPtrArray *threads, pid_t program) {
    g_autoptr(GHashTable) calls_by_process = g_hash_table_new(NULL, NULL);
    const spool_chunk *busiest = NULL;
    size_t most_calls = 0;
    for (guint i = 0; i < threads->len; i++) {
        const spool_chunk *thread = threads->pdata[i];
        gpointer process = GINT_TO_POINTER(thread->process);
        size_t calls =
            count_calls(thread) + GPOINTER_TO_SIZE(g_hash_table_lookup(calls_by_process, process));
        g_hash_table_insert(calls_by_process, process, GSIZE_TO_POINTER(calls));
        if (calls > most_calls) {
            most_calls = calls;
            busiest = thread;
        }
    }
    pid_t chosen = program;
    if (busiest && !g_hash_table_contains(calls_by_process, GINT_TO_POINTER(program))) {
        say("the program itself used no pool; recording its child '%.15s'", busiest->program);
        chosen = busiest->process;
    }
    guint processes = g_hash_table_size(calls_by_process);
    if (processes > 1)
        say("left out %u other process%s that used pools", processes - 1,
            processes > 2 ? "es" : "");
    return chosen;
}

void spool_write_trace(const spool *self, pid_t program, FILE *file) {
    if (self->chunks_wanted > SPOOL_CHUNKS)
        say("the recording reached its limit of 1 GiB; the trace holds what came before");
    g_autoptr(GPtrArray) threads = find_threads(self);
    pid_t chosen = choose_process(threads, program);

    trace_writer writer;
    trace_write_header(&writer, file);
    for (guint i = 0; i < threads->len; i++) {
        const spool_chunk *thread = threads->pdata[i];
        if (thread->process == chosen)
            translate_thread(thread, &writer);
    }
    trace_write_end(&writer);
}
