/* Finds the spool, and a ring in it. */
#include "harness/trace/recorder/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

static spool_header *header;
static char spool_path[64]; /* the program may change its environment */

/* A child that outlives poolbench may find some other file at the path. */
static int open_spool(void) {
    struct stat status;
    bool fits = stat(spool_path, &status) == 0 && status.st_size == sizeof(spool);
    return fits ? open(spool_path, O_RDWR | O_CLOEXEC) : -1;
}

static void *map_part(int file, size_t offset, size_t size) {
    void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
    return mapped == MAP_FAILED ? NULL : mapped;
}

static void attach(void) {
    int saved_errno = errno;
    snprintf(spool_path, sizeof spool_path, "%s", getenv(SPOOL_VARIABLE) ?: "");
    int file = open_spool();
    spool_header *mapped = map_part(file, 0, sizeof *mapped);
    close(file);
    if (mapped && mapped->magic == SPOOL_MAGIC) {
        header = mapped;
        header->recorder_loaded = true;
        header->obstacles[OBSTACLE_NOT_LOADED].count--;
    }
    errno = saved_errno;
}

spool_header *attached_spool(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, attach);
    return header;
}

/* Before main can change the environment; sooner, if another constructor uses a pool. */
__attribute__((constructor)) static void attach_at_start(void) {
    attached_spool();
}

bool spool_is_closed(void) {
    if (!header->is_closed && pthread_mutex_trylock(&header->poolbench_lives) != EBUSY) {
        header->is_closed = true;
        pthread_mutex_unlock(&header->poolbench_lives);
    }
    return header->is_closed;
}

static void copy_name(char *into, const char *name) {
    strncpy(into, name, SPOOL_NAME - 1);
}

void note_obstacle(obstacle which, const char *program) {
    header->obstacles[which].count++;
    copy_name(header->obstacles[which].program, basename(program));
}

bool is_another_user(void) {
    return geteuid() != 0 && geteuid() != header->user;
}

static spool_ring *map_ring(size_t index) {
    size_t offset = offsetof(spool, rings) + index * sizeof(spool_ring);
    struct flock lock = {.l_type = F_WRLCK, .l_start = (off_t)offset, .l_len = 1};
    int file = open_spool();
    bool is_locked = fcntl(file, F_OFD_SETLK, &lock) == 0;
    spool_ring *ring = is_locked ? map_part(file, offset, sizeof *ring) : NULL;
    close(file);
    return ring;
}

spool_ring *claim_ring(const char *runtime_library, const char *allocator_library) {
    if (!attached_spool() || spool_is_closed())
        return NULL;
    for (size_t index = 0; index < SPOOL_RINGS; index++) {
        _Atomic uint32_t *state = &header->ring_states[index];
        if (!atomic_compare_exchange_strong(state, &(uint32_t){RING_FREE}, RING_CLAIMED))
            continue;
        spool_ring *ring = map_ring(index);
        if (!ring) {
            *state = RING_FREE;
            break;
        }
        ring->process = getpid();
        copy_name(ring->program, program_invocation_short_name);
        copy_name(ring->runtime, runtime_library);
        copy_name(ring->allocator, allocator_library);
        *state = header->next_serial++;
        spool_ring_bell(header);
        return ring;
    }
    note_obstacle(is_another_user() ? OBSTACLE_USER : OBSTACLE_NO_RING,
                  program_invocation_short_name);
    return NULL;
}
