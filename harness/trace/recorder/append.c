/* Adds calls to this process's ring. */
#include "harness/trace/recorder/recorder.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <time.h>

/* glibc's hook for thread_local destructors. They run before any key's destructor. */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);
extern void *__dso_handle;

enum { CALLS_PER_BELL = RING_CALLS / 4, CALLS_AHEAD = 64 };

static spool_ring *ring;
static _Atomic uint32_t streams;
static _Atomic bool has_no_ring;
static pthread_mutex_t claiming = PTHREAD_MUTEX_INITIALIZER;
static struct { _Alignas(64) _Atomic uint64_t count; /* apart from what is only read */ } calls;
static _Thread_local uint32_t stream_tags[RUNTIME_COUNT];

static void leave_ring_to_parent(void) {
    if (ring)
        munmap(ring, sizeof *ring);
    ring = NULL;
    streams = 0;
    calls.count = 0;
    has_no_ring = false;
    claiming = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    memset(stream_tags, 0, sizeof stream_tags);
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(NULL, NULL, leave_ring_to_parent);
}

/* poolbench reads this clock too, but cannot once a wrapper has reaped the process. */
__attribute__((destructor)) static void note_cpu_time(void) {
    struct timespec used;
    if (ring && clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used) == 0)
        ring->cpu_nanoseconds = used.tv_sec * UINT64_C(1000000000) + used.tv_nsec;
}

static void note_thread_end(void *argument) {
    runtime source = (uintptr_t)argument;
    if (stream_tags[source])
        record_call(source, CALL_THREAD_END, NULL);
}

static void claim_ring_once(runtime source) {
    /* Outside our lock, since these take the dynamic linker's. */
    const char *allocator = library_of("malloc"),
               *pools = source == RUNTIME_OBJC ? library_of("objc_autoreleasePoolPush")
                                               : "libgnustep-base.";
    pthread_mutex_lock(&claiming);
    if (!ring && !has_no_ring)
        has_no_ring = !(ring = claim_ring(pools, allocator));
    pthread_mutex_unlock(&claiming);
}

__attribute__((cold, noinline)) static bool begin_stream(runtime source) {
    int saved_errno = errno;
    if (!streams)
        claim_ring_once(source);
    if (ring) {
        stream_tags[source] = ++streams << TAG_STREAM_SHIFT;
        __cxa_thread_atexit_impl(note_thread_end, (void *)(uintptr_t)source, &__dso_handle);
    }
    errno = saved_errno;
    return ring;
}

/* Acquire: poolbench has read the call that this one replaces. */
static bool has_room(uint64_t position) {
    uint32_t taken = atomic_load_explicit(&ring->calls_taken, memory_order_acquire);
    return (uint32_t)position - taken < RING_CALLS;
}

/* False if poolbench will take no more. The program then runs on unrecorded. */
__attribute__((noinline)) static bool make_room(uint64_t position) {
    if (spool_is_closed())
        return false;
    int saved_errno = errno;
    spool_ring_bell(attached_spool());
    for (uint32_t taken = ring->calls_taken; !has_room(position) && !spool_is_closed();
         taken = ring->calls_taken)
        spool_wait(&ring->calls_taken, taken);
    errno = saved_errno;
    return has_room(position);
}

/* An atomic instruction would be most of a call's cost, so one thread does without. */
static uint64_t take_position(void) {
    if (!__libc_single_threaded)
        return calls.count++;
    uint64_t position = atomic_load_explicit(&calls.count, memory_order_relaxed);
    atomic_store_explicit(&calls.count, position + 1, memory_order_relaxed);
    return position;
}

void record_sized_call(runtime source, call_kind kind, const void *address, uint32_t size) {
    if (!stream_tags[source] && (has_no_ring || !begin_stream(source)))
        return;
    uint64_t position = take_position();
    if ((position % CALLS_PER_BELL == 0 || !has_room(position)) && !make_room(position))
        return;
    spool_call *call = &ring->calls[position % RING_CALLS];
    /* poolbench's core has these lines, and the program's next atomic instruction would wait. */
    __builtin_prefetch(&ring->calls[(position + CALLS_AHEAD) % RING_CALLS], true);
    call->address = (uintptr_t)address;
    call->size = size;
    atomic_store_explicit(&call->tag,
                          stream_tags[source] | kind << TAG_KIND_SHIFT | lap_bit(position),
                          memory_order_release);
}
