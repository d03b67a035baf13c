/* The program's side of the spool. */
#include "harness/trace/recorder/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* glibc's hook for thread_local destructors. They run before any key's destructor. */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);
extern void *__dso_handle;

static spool *shared;
static _Thread_local spool_chunk *current[RUNTIME_COUNT];

/* A child that outlives poolbench may find some other file at the path. */
static spool *map_spool(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size != sizeof(spool))
        return NULL;
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return NULL;
    spool *mapped = mmap(NULL, sizeof(spool), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (mapped == MAP_FAILED)
        return NULL;
    madvise(mapped, sizeof(spool), MADV_DONTDUMP);
    return mapped->magic == SPOOL_MAGIC ? mapped : NULL;
}

static void leave_chunks_to_parent(void) {
    memset(current, 0, sizeof current);
}

static void attach(void) {
    int saved_errno = errno;
    const char *path = getenv(SPOOL_VARIABLE);
    if (path && (shared = map_spool(path))) {
        shared->recorder_loaded = 1;
        pthread_atfork(NULL, NULL, leave_chunks_to_parent);
    }
    errno = saved_errno;
}

/* Before main can change the environment; sooner, if another constructor uses a pool. */
__attribute__((constructor)) static void attach_once(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, attach);
}

static void note_thread_end(void *argument) {
    runtime source = (uintptr_t)argument;
    if (current[source])
        record_call(source, CALL_THREAD_END, NULL);
}

__attribute__((cold, noinline)) static spool_chunk *take_chunk(runtime source) {
    attach_once();
    if (!shared || shared->chunks_wanted > SPOOL_CHUNKS)
        return NULL;
    uint64_t index = shared->chunks_wanted++;
    if (index >= SPOOL_CHUNKS)
        return NULL;
    spool_chunk *chunk = &shared->chunks[index];
    if (current[source]) {
        current[source]->next = chunk - current[source];
    } else {
        chunk->is_first = 1;
        chunk->process = getpid();
        strncpy(chunk->program, program_invocation_short_name, sizeof chunk->program - 1);
        __cxa_thread_atexit_impl(note_thread_end, (void *)(uintptr_t)source, &__dso_handle);
    }
    return current[source] = chunk;
}

void record_call(runtime source, call_kind kind, const void *address) {
    spool_chunk *chunk = current[source];
    if ((!chunk || chunk->count == CHUNK_CALLS) && !(chunk = take_chunk(source)))
        return;
    uint32_t count = chunk->count;
    chunk->calls[count] = (uint64_t)(uintptr_t)address << CALL_KIND_BITS | kind;
    atomic_store_explicit(&chunk->count, count + 1, memory_order_release);
}
