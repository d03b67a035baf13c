/* A correct pool with settings that make it slow or wrong:
 *
 *   wait=NS     each autorelease takes this long on the CPU
 *   work=N      each autorelease does N dependent multiplications
 *   pause=NS    each pop takes this long
 *   fault=KIND  see below
 *   twin=N      nothing but another name
 *
 * They take effect only in a sample, so that the pool gets past `check`.
 */
#include <arpool/plugin.h>

#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#ifndef NAME
#define NAME "dial"
#endif

enum {
    FAULT_CRASH = 1,
    FAULT_HANG,
    FAULT_LEAK,
    FAULT_DOUBLE_RELEASE,
    FAULT_EXIT,
    FAULT_CHATTER,
    FAULT_FORK,
    FAULT_PUT_OFF, /* leaves the work of inner pops to the outermost */
    FAULT_DAEMON,  /* forks a process that leaves the group, and hangs */
};

static long wait_ns, work, pause_ns, fault;

static __thread struct {
    void **entries;
    size_t length, capacity;
    uint64_t product;
} stack;

static long now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* A gap between two readings is time off the CPU, which the harness does not charge. */
static void spin_for(long ns) {
    enum { GAP = 2000 };
    for (long last = ns ? now_ns() : 0, now; ns > 0; last = now) {
        now = now_ns();
        ns -= now - last < GAP ? now - last : GAP;
    }
}

static void autorelease(void *object);

static void *push(void) {
    if (fault == FAULT_CRASH)
        raise(SIGABRT);
    while (fault == FAULT_HANG)
        pause();
    if (fault == FAULT_EXIT)
        _exit(0);
    if (fault == FAULT_CHATTER)
        puts("{\"ns_per_op\": 1}");
    if (fault == FAULT_PUT_OFF)
        autorelease(NULL);
    return (void *)(stack.length + (fault != FAULT_PUT_OFF));
}

static void autorelease(void *object) {
    spin_for(wait_ns);
    uint64_t product = stack.product;
    for (long i = 0; i < work; i++) {
        product *= product;
        __asm__ volatile("" : "+r"(product));
    }
    stack.product = product;

    if (stack.length == stack.capacity) {
        stack.capacity = 2 * stack.capacity + 64;
        void **grown = realloc(stack.entries, stack.capacity * sizeof *grown);
        if (!grown)
            abort();
        stack.entries = grown;
    }
    stack.entries[stack.length++] = object;
}

static void pop(void *token) {
    spin_for(pause_ns);
    if (fault == FAULT_PUT_OFF && (size_t)token > 1)
        return;
    while (stack.length >= (size_t)token) {
        void *object = stack.entries[--stack.length];
        if (fault != FAULT_LEAK)
            arpool_release(object);
        if (fault == FAULT_DOUBLE_RELEASE)
            arpool_release(object);
    }
}

static void thread_end(void) {
    free(stack.entries);
    memset(&stack, 0, sizeof stack);
}

static size_t bytes_held(void) {
    return stack.capacity * sizeof *stack.entries;
}

static bool in_sample(void) {
    char words[4096] = "";
    FILE *file = fopen("/proc/self/cmdline", "r");
    size_t length = fread(words, 1, sizeof words - 1, file);
    fclose(file);
    return memmem(words, length, "take-sample", strlen("take-sample"));
}

static const char *configure(const char *setting, long value) {
    if (!in_sample())
        value = 0;
    if (strcmp(setting, "wait") == 0)
        wait_ns = value;
    else if (strcmp(setting, "work") == 0)
        work = value;
    else if (strcmp(setting, "pause") == 0)
        pause_ns = value;
    else if (strcmp(setting, "fault") == 0)
        fault = value;
    else if (strcmp(setting, "twin") != 0)
        return "there is no such setting";
    return NULL;
}

static void process_start(void) {
    if (fault == FAULT_DAEMON) {
        if (fork() == 0 && setsid() > 0 && fork() == 0) {
            FILE *note = fopen("daemon.pid", "w");
            fprintf(note, "%d\n", getpid());
            fclose(note);
        }
        sleep(60);
    }
    if (fault == FAULT_FORK && fork() == 0) {
        sleep(60);
        _exit(0);
    }
}

const arpool_plugin arpool_plugin_entry = {.abi = ARPOOL_PLUGIN_ABI,
                                           .name = NAME,
                                           .push = push,
                                           .autorelease = autorelease,
                                           .pop = pop,
                                           .process_start = process_start,
                                           .thread_end = thread_end,
                                           .bytes_held = bytes_held,
                                           .configure = configure};
