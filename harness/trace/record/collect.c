#include "harness/trace/record/collect.h"

#include "harness/process/child.h"
#include "harness/support/message.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#define SECONDS_PER_FLUSH 0.02

enum { CALLS_PER_BATCH = RING_CALLS / 8 };

static void hold_while_alive(pthread_mutex_t *mutex) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(mutex, &attributes);
    pthread_mutex_lock(mutex);
}

collector collector_new(void) {
    int file = memfd_create("poolbench-spool", MFD_CLOEXEC);
    spool *shared = MAP_FAILED;
    sighandler_t inherited = signal(SIGXFSZ, SIG_IGN); /* the program is to inherit it too */
    if (file >= 0 && ftruncate(file, sizeof *shared) == 0)
        shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED)
        refuse("cannot reserve %zu MiB of address space to record through: %s. Raise ulimit -v or "
               "-f.",
               sizeof *shared >> 20, g_strerror(errno));
    signal(SIGXFSZ, inherited);
    spool_header *header = &shared->header;
    header->magic = SPOOL_MAGIC;
    header->user = geteuid();
    header->next_serial = RING_FIRST_SERIAL;
    header->obstacles[OBSTACLE_NOT_LOADED].count = 1; /* the program itself */
    hold_while_alive(&header->poolbench_lives);
    /* By path, so that the program inherits no descriptor that it could close or trip over. */
    return (collector){shared, file, .path = g_strdup_printf("/proc/%d/fd/%d", getpid(), file)};
}

void collector_wait(collector *self) {
    spool_wait(&self->spool->header.bell, self->bell);
    self->bell = self->spool->header.bell;
}

/* Whether it had been written. */
static bool take_call(const spool_ring *ring, uint64_t position, translator *into) {
    const spool_call *call = &ring->calls[position % RING_CALLS];
    uint32_t tag = atomic_load_explicit(&call->tag, memory_order_acquire);
    if ((tag & 1) != lap_bit(position))
        return false;
    translate_call(into, tag, call->address, call->size);
    return true;
}

/* One lap at most, so that a busy process does not hold up the others. */
static void take_calls(collector *self, size_t index) {
    struct ring_reader *reader = &self->readers[index];
    spool_ring *ring = &self->spool->rings[index];
    for (int batch = 0; batch < RING_CALLS / CALLS_PER_BATCH; batch++) {
        uint64_t position = reader->position, end = position + CALLS_PER_BATCH;
        while (position < end && take_call(ring, position, reader->into->translator))
            position++;
        ring->calls_taken = reader->position = position;
        spool_wake(&ring->calls_taken);
        if (position < end)
            return;
    }
    self->spool->header.bell++;
}

/* A thread that was killed in the middle of a call leaves a gap, so this looks at the whole lap. */
static void take_last_calls(collector *self, size_t index) {
    struct ring_reader *reader = &self->readers[index];
    const spool_ring *ring = &self->spool->rings[index];
    for (uint64_t i = 0; i < RING_CALLS; i++)
        take_call(ring, reader->position + i, reader->into->translator);
    translator_end_program(reader->into->translator);
    recording_note_cpu_time(reader->into, ring->cpu_nanoseconds);
    reader->into->rings--;
    *reader = (struct ring_reader){0};
}

static bool is_mapped(const collector *self, size_t index) {
    struct flock lock = {.l_type = F_WRLCK,
                         .l_start = (off_t)(offsetof(spool, rings) + index * sizeof(spool_ring)),
                         .l_len = 1};
    return fcntl(self->file, F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

static void serve_ring(collector *self, size_t index, recordings *traces) {
    struct ring_reader *reader = &self->readers[index];
    spool_ring *ring = &self->spool->rings[index];
    if (!reader->into) {
        recording *into = recordings_find(traces, ring);
        if (!into || into->rings) /* the program that it ran before comes first */
            return;
        reader->into = into;
        into->rings++;
        self->flushed_at = 0;
    }
    if (self->spool->header.is_closed) {
        take_last_calls(self, index);
    } else if (is_mapped(self, index)) {
        take_calls(self, index);
    } else {
        take_last_calls(self, index);
        madvise(ring, sizeof *ring, MADV_REMOVE);
        self->spool->header.ring_states[index] = RING_FREE;
    }
}

/* In the order in which they came into use. */
static void serve_rings(collector *self, recordings *traces) {
    _Atomic uint32_t *states = self->spool->header.ring_states;
    for (uint32_t served = RING_FIRST_SERIAL - 1;;) {
        size_t next = SPOOL_RINGS;
        for (size_t i = 0; i < SPOOL_RINGS; i++)
            if (states[i] > served && (next == SPOOL_RINGS || states[i] < states[next]))
                next = i;
        if (next == SPOOL_RINGS)
            return;
        served = states[next];
        serve_ring(self, next, traces);
    }
}

void collector_take(collector *self, recordings *traces) {
    if (self->spool->header.is_closed)
        return;
    serve_rings(self, traces);
    if (seconds_now() - self->flushed_at < SECONDS_PER_FLUSH)
        return;
    self->flushed_at = seconds_now();
    for (size_t i = 0; i < SPOOL_RINGS; i++)
        if (self->readers[i].into)
            recording_note_cpu_time(self->readers[i].into, 0);
    recordings_flush(traces);
    if (traces->error)
        self->spool->header.is_closed = true;
}

void collector_finish(collector *self, recordings *traces) {
    self->spool->header.is_closed = true;
    serve_rings(self, traces);
    g_free(self->path);
}
