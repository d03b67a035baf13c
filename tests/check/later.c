/* A pool that releases later, with the one fault that $FAULT names, if any. Built with HELPER, it
 * hands its backlog to a helper thread, which then spends `burn` nanoseconds on each entry. HELPER
 * says whether it admits to that thread. */
#include <arpool/plugin.h>

#include <pthread.h>
#include <semaphore.h>
#include <time.h>

enum { CAPACITY = 1 << 22, STEP = 8 };

typedef struct {
    void **entries, **backlog;
    size_t length, overdue;
    bool is_releasing;
    pthread_t helper;
    sem_t asked, answered;
} state;

static _Thread_local state own;
static const char *fault = "";

static bool has(const char *name) {
    return *fault && strcmp(fault, name) == 0;
}

static void put_off(size_t mark) {
    while (own.length > mark)
        own.backlog[own.overdue++] = own.entries[--own.length];
}

static void release_some(size_t count) {
    if (own.is_releasing)
        return;
    own.is_releasing = true;
    for (; count && own.overdue; count--) {
        size_t mark = own.length;
        arpool_release(own.backlog[--own.overdue]);
        if (!has("keeps_what_deallocs_add"))
            put_off(mark);
    }
    own.is_releasing = false;
}

static void make_room(void) {
    own.entries = malloc(CAPACITY * sizeof(void *));
    own.backlog = malloc(CAPACITY * sizeof(void *));
}

static void free_room(void) {
    free(own.entries);
    free(own.backlog);
}

static void *push(void) {
    return (void *)own.length;
}

#ifndef HELPER
static void autorelease(void *object) {
    own.entries[own.length++] = object;
    if (own.length == 1000 && has("releases_an_open_pool"))
        put_off(0);
    if (own.overdue && own.length == 1000 && has("stalls_in_autorelease"))
        release_some(SIZE_MAX);
    else if (own.overdue && !has("hoards"))
        release_some(2);
}

static void pop(void *token) {
    put_off((size_t)token);
    release_some(has("hoards") ? 0 : has("long_pop") ? SIZE_MAX : STEP);
}

static void catch_up(void) {
    release_some(has("leaves_one") ? own.overdue - 1 : SIZE_MAX);
}

static void thread_end(void) {
    if (!has("ends_behind"))
        release_some(SIZE_MAX);
    free_room();
}

static void thread_start(void) {
    make_room();
}
#else
static long burnt_ns;

static void autorelease(void *object) {
    own.entries[own.length++] = object;
}

static void burn(size_t entries) {
    struct timespec start, now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    do
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec <
           (long)entries * burnt_ns);
}

/* It takes the whole backlog in exchange for its own, which is empty. */
static void *help(void *argument) {
    state *helped = argument;
    make_room();
    while (sem_wait(&helped->asked) == 0 && helped->overdue) {
        void **empty = own.backlog;
        size_t entries = own.overdue = helped->overdue;
        own.backlog = helped->backlog;
        helped->backlog = empty;
        helped->overdue = 0;
        release_some(SIZE_MAX);
        sem_post(&helped->answered);
        burn(entries);
    }
    free_room();
    return NULL;
}

static void catch_up(void) {
    if (!own.overdue || own.is_releasing)
        return;
    sem_post(&own.asked);
    sem_wait(&own.answered);
}

static void pop(void *token) {
    put_off((size_t)token);
    if (own.overdue > 10000)
        catch_up();
}

static void thread_start(void) {
    make_room();
    sem_init(&own.asked, 0, 0);
    sem_init(&own.answered, 0, 0);
    pthread_create(&own.helper, NULL, help, &own);
}

static void thread_end(void) {
    catch_up();
    sem_post(&own.asked);
    pthread_join(own.helper, NULL);
    free_room();
}

static const char *configure(const char *setting, long value) {
    burnt_ns = value;
    return strcmp(setting, "burn") == 0 ? NULL : "its only setting is burn";
}
#endif

static void process_start(void) {
    fault = getenv("FAULT") ?: "";
}

const arpool_plugin arpool_plugin_entry = {
    .abi = ARPOOL_PLUGIN_ABI,
    .push = push,
    .pop = pop,
    .process_start = process_start,
    .thread_start = thread_start,
    .thread_end = thread_end,
    .catch_up = catch_up,
    .autorelease = autorelease,
#ifdef HELPER
    .name = "helped",
    .configure = configure,
    .uses_helper_threads = HELPER,
#else
    .name = "later",
    .promises = ARPOOL_PROMISE_BOUNDED_PAUSE,
    .max_releases = STEP,
#endif
};
