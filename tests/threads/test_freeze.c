/* Lock-freedom. A timer freezes one thread wherever it happens to be in the churn, and another must
 * then get through many pools of the same churn, on the same objects, before it is thawed.
 * A second test does the same with traffic, in which slabs pass between the two threads. */
#include "churn.h"
#include "traffic.h"

#include <semaphore.h>
#include <signal.h>
#include <time.h>

enum {
    FREEZES = 3000,
    POOLS_PER_FREEZE = 20,
    STEPS_PER_FREEZE = 3,
    LONGEST_THAW_MICROSECONDS = 50
};

/* malloc has locks, and is not what is on trial. These wrap glibc's to say when it runs. */
static __thread volatile sig_atomic_t in_allocator;

void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *memory);

int posix_memalign(void **memory, size_t alignment, size_t size) {
    in_allocator = true;
    *memory = __libc_memalign(alignment, size);
    in_allocator = false;
    return !*memory;
}

void *malloc(size_t size) {
    void *memory;
    return posix_memalign(&memory, _Alignof(max_align_t), size) ? NULL : memory;
}

void free(void *memory) {
    in_allocator = true;
    __libc_free(memory);
    in_allocator = false;
}

static struct {
    void (*work)(unsigned thread, unsigned *seed);
    int rounds_per_freeze, patience_seconds;
    int freezes_in[TRAFFIC_PHASES];
    sem_t frozen, witness_done;
    volatile sig_atomic_t freezes, stalled, timer_set, over;
} trial;

static void freeze(int signal) {
    trial.timer_set = false;
    if (in_allocator || trial.stalled)
        return;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += trial.patience_seconds;
    sem_post(&trial.frozen);
    trial.stalled = sem_timedwait(&trial.witness_done, &deadline) != 0;
    trial.freezes++;
    trial.freezes_in[traffic_phase]++;
}

static void mask_timer(int how) {
    sigset_t timer;
    sigemptyset(&timer);
    sigaddset(&timer, SIGALRM);
    pthread_sigmask(how, &timer, NULL);
}

static void *victim(void *unused) {
    unsigned seed = 1;
    trial.work(0, &seed); /* first use may call into the C library */
    mask_timer(SIG_UNBLOCK);
    int freezes = ARPOOL_POOL->typical_ns ? FREEZES / 20 : FREEZES;
    while (trial.freezes < freezes && !trial.stalled) {
        trial.timer_set = true;
        ualarm(LONGEST_THAW_MICROSECONDS - rand_r(&seed) % (LONGEST_THAW_MICROSECONDS / 2), 0);
        while (trial.timer_set)
            trial.work(0, &seed);
    }
    return NULL;
}

static void *witness(void *unused) {
    unsigned seed = 2;
    while (sem_wait(&trial.frozen) == 0 && !trial.over) {
        for (int i = 0; i < trial.rounds_per_freeze; i++)
            trial.work(1, &seed);
        sem_post(&trial.witness_done);
    }
    return NULL;
}

static bool stalls(void (*work)(unsigned, unsigned *), int rounds_per_freeze,
                   int patience_seconds) {
    trial = (__typeof__(trial)){
        .work = work, .rounds_per_freeze = rounds_per_freeze, .patience_seconds = patience_seconds};
    sem_init(&trial.frozen, 0, 0);
    sem_init(&trial.witness_done, 0, 0);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = freeze}, NULL);
    mask_timer(SIG_BLOCK);

    pthread_t other = start_thread(witness, NULL);
    on_new_thread(victim, NULL);
    trial.over = true;
    sem_post(&trial.frozen);
    join_thread(other);
    churn_finish();
    return trial.stalled;
}

static void a_frozen_thread_stops_no_other(void **state) {
    assert_false(stalls(churn, POOLS_PER_FREEZE, 30));
}

static void a_thread_frozen_in_the_nursery_stops_no_other(void **state) {
    if (!traffic_is_worth_running() || !arpool_uses_nursery())
        skip();
    assert_false(stalls(traffic, STEPS_PER_FREEZE, 30));
    traffic_totals totals = traffic_finish();
    print_message("%ld adoptions, %ld returns; frozen in %d refills and %d remote frees\n",
                  totals.adoptions, totals.returns, trial.freezes_in[IN_REFILL],
                  trial.freezes_in[IN_REMOTE_FREE]);
    assert_true(totals.adoptions > 1000 && totals.returns > 0);
    assert_true(trial.freezes_in[IN_REFILL] > 0 && trial.freezes_in[IN_REMOTE_FREE] > 0);
}

/* The control: one weak load per pool takes a lock, as in a runtime with a side table. */
static void churn_with_a_lock(unsigned thread, unsigned *seed) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static arpool_weak guarded;
    churn(thread, seed);
    pthread_mutex_lock(&lock);
    arpool_weak_load(&guarded);
    pthread_mutex_unlock(&lock);
}

static void even_a_brief_lock_is_caught(void **state) {
    if (ARPOOL_POOL->typical_ns)
        skip(); /* nearly every freeze would land on one of its system calls */
    assert_true(stalls(churn_with_a_lock, POOLS_PER_FREEZE, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frozen_thread_stops_no_other),
        cmocka_unit_test(a_thread_frozen_in_the_nursery_stops_no_other),
        cmocka_unit_test(even_a_brief_lock_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
