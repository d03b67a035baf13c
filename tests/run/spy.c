/* An array pool that tells what a sample of `fill` is like from inside. It appends a line to
 * spy.txt: the turns that it had, and the addresses of its code, its thread-local storage, its
 * stack and an object. */
#include <arpool/plugin.h>

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static _Thread_local struct {
    void **entries, *frame, *live_object;
    size_t length, turns;
} stack;

static volatile pid_t *last_to_run; /* shared by all spies */
static pid_t me;

static void process_start(void) {
    int file = open("spy.turn", O_RDWR | O_CREAT, 0600);
    if (ftruncate(file, sizeof me) != 0)
        abort();
    last_to_run = mmap(NULL, sizeof me, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    me = getpid();
}

static void thread_start(void) {
    stack.entries = malloc(sizeof(void *) << 22);
}

static void *push(void) {
    stack.turns += *last_to_run != me;
    *last_to_run = me;
    return (void *)stack.length;
}

static void autorelease(void *object) {
    if (!stack.live_object && arpool_retain_count(object) > UINT64_C(1) << 51) {
        stack.live_object = object;
        stack.frame = __builtin_frame_address(0);
    }
    stack.entries[stack.length++] = object;
}

static void pop(void *token) {
    while (stack.length > (size_t)token)
        arpool_release(stack.entries[--stack.length]);
}

static void thread_end(void) {
    free(stack.entries);
    FILE *notes = stack.live_object ? fopen("spy.txt", "a") : NULL;
    if (!notes)
        return;
    fprintf(notes, "%zu %zu %zu %zu %zu\n", stack.turns, (size_t)push, (size_t)&stack,
            (size_t)stack.frame, (size_t)stack.live_object);
    fclose(notes);
}

const arpool_plugin arpool_plugin_entry = {
    .abi = ARPOOL_PLUGIN_ABI,
    .name = "spy",
    .push = push,
    .autorelease = autorelease,
    .pop = pop,
    .process_start = process_start,
    .thread_start = thread_start,
    .thread_end = thread_end,
};
