#include "harness/process/turns.h"

#include "harness/process/child.h"
#include "harness/support/message.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

struct turn_table {
    unsigned count;
    pthread_barrier_t everyone;
    _Atomic uint64_t passed;
    struct seat {
        sem_t turn;
        unsigned threads;
        double share_done; /* infinite once it has ended; only the turn's holder reads it */
        atomic_uint waiting;
    } seats[MAX_SEATS];
};

/* A sample's own. */
static turn_table *table;
static struct seat *mine;

static turn_table *map_table(int file) {
    return mmap(NULL, sizeof(turn_table), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}

turn_table *turns_new(unsigned seats, int *file) {
    turn_table *self = MAP_FAILED;
    size_t size = offsetof(turn_table, seats) + seats * sizeof(struct seat);
    if ((*file = memfd_create("turns", MFD_CLOEXEC)) < 0 || ftruncate(*file, (off_t)size) != 0 ||
        (self = map_table(*file)) == MAP_FAILED)
        refuse("cannot share memory with the samples: %s", g_strerror(errno));
    pthread_barrierattr_t shared;
    pthread_barrierattr_init(&shared);
    pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
    pthread_barrier_init(&self->everyone, &shared, self->count = seats);
    for (unsigned i = 0; i < seats; i++)
        sem_init(&self->seats[i].turn, true, 0);
    return self;
}

void turns_free(turn_table *self) {
    munmap(self, sizeof *self);
}

uint64_t turns_passed(const turn_table *self) {
    return self->passed;
}

bool turns_is_waiting(const turn_table *self, unsigned seat) {
    return self->seats[seat].waiting >= MAX(self->seats[seat].threads, 1);
}

void turns_sit(unsigned seat) {
    if ((table = map_table(STDIN_FILENO)) == MAP_FAILED)
        child_fail("cannot share memory with the other samples: %s", g_strerror(errno));
    mine = &table->seats[seat];
}

/* True for one of the samples. */
static bool wait_for_everyone(void) {
    mine->waiting += mine->threads;
    bool chosen = pthread_barrier_wait(&table->everyone) != 0;
    mine->waiting -= mine->threads;
    return chosen;
}

static void wake_next(void) {
    struct seat *next = table->seats;
    for (struct seat *each = next; each != table->seats + table->count; each++)
        next = each->share_done < next->share_done ? each : next;
    table->passed++;
    for (unsigned left = isinf(next->share_done) ? 0 : next->threads; left; left--)
        sem_post(&next->turn);
}

void turns_begin(unsigned threads) {
    mine->threads = threads;
    mine->share_done = -1;
    if (wait_for_everyone())
        wake_next();
}

bool turns_clear_predictor(void) {
    int state = prctl(PR_GET_SPECULATION_CTRL, PR_SPEC_INDIRECT_BRANCH, 0, 0, 0);
    return state > 0 && state & (PR_SPEC_PRCTL | PR_SPEC_DISABLE | PR_SPEC_FORCE_DISABLE);
}

/* The kernel clears the predictor when it switches to or from a thread that asks to be shielded.
 * The shield can slow indirect calls, so it is up only while the thread sleeps. */
void turns_await(void) {
    mine->waiting++;
    prctl(PR_SET_SPECULATION_CTRL, PR_SPEC_INDIRECT_BRANCH, PR_SPEC_DISABLE, 0, 0);
    TEMP_FAILURE_RETRY(sem_wait(&mine->turn));
    prctl(PR_SET_SPECULATION_CTRL, PR_SPEC_INDIRECT_BRANCH, PR_SPEC_ENABLE, 0, 0);
    mine->waiting--;
}

void turns_pass(double share_done) {
    mine->share_done = share_done;
    wake_next();
}

void turns_end(void) {
    turns_pass(INFINITY);
    wait_for_everyone();
}
