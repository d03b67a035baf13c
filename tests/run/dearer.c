/* An array pool whose cost can be raised by a known share, for bench_resolution.py:
 *
 *   latency=N      each entry costs N dependent multiplications
 *   throughput=N   ... N rounds of independent arithmetic
 *   memory=N       ... N independent loads from all over a table
 *   table=BITS     which has 2^BITS words
 *   extra=N        for every N pools, it fills and drains one more
 *   rare=N         every Nth pop takes longer
 *   stall=US       by this many microseconds, or else 100
 *
 * -DPADDING moves its code and its thread-local variables.
 */
#include <arpool/plugin.h>

#include <time.h>

#ifdef PADDING
__asm__(".text\n.skip 1000");
_Thread_local char unused[40] = {1};
#endif

static long latency, throughput, memory, extra, rare, stall_us = 100, table_bits = 1;
static uint64_t *table;

static _Thread_local struct {
    void **entries;
    size_t length, capacity, until_extra, until_rare;
    uint64_t value;
} stack;

static void *push(void) {
    return (void *)stack.length;
}

static __attribute__((noinline)) void grow_and_add(void *object) {
    stack.capacity = 2 * stack.capacity + 512;
    void **grown = realloc(stack.entries, stack.capacity * sizeof *grown);
    if (!grown)
        abort();
    stack.entries = grown;
    stack.entries[stack.length++] = object;
}

static void autorelease(void *object) {
    if (stack.length == stack.capacity)
        grow_and_add(object);
    else
        stack.entries[stack.length++] = object;
}

/* In one loop for the whole pool: the exit of a short one is predicted at some lengths only. */
static __attribute__((noinline)) void work(long entries) {
    uint64_t a = stack.value, b = 1, c = 2, d = 3;
    for (long i = 0; i < entries * latency; i++) {
        a *= a;
        __asm__ volatile("" : "+r"(a));
    }
    for (long i = 0; i < entries * throughput; i++) {
        a += i, b ^= i, c -= i, d += 2 * i;
        __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d));
    }
    for (long i = 0; i < entries * memory; i++) {
        a += UINT64_C(0x9e3779b97f4a7c15);
        __asm__ volatile("" : : "r"(table[a >> (64 - table_bits)]));
    }
    stack.value = a;
}

static void drain(size_t bottom) {
    while (stack.length > bottom)
        arpool_release(stack.entries[--stack.length]);
}

/* The objects that were just released are still in the array. They live, in `fill`. */
static void fill_and_drain_again(size_t bottom, size_t top) {
    void (*volatile add)(void *) = autorelease;
    for (size_t i = bottom; i < top; i++) {
        ((arpool_object *)stack.entries[i])->refs++;
        add(stack.entries[i]);
    }
    drain(bottom);
}

static void stall(void) {
    struct timespec start, now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    do
        clock_gettime(CLOCK_MONOTONIC, &now);
    while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec <
           1000 * stall_us);
}

static bool is_due(size_t *until, long period) {
    bool due = *until == 1;
    *until = *until > 1 ? *until - 1 : (size_t)period;
    return due;
}

static void pop(void *token) {
    size_t top = stack.length;
    bool is_fill =
        top - (size_t)token == 256 && ((arpool_object *)stack.entries[top - 1])->refs > UINT32_MAX;
    drain((size_t)token);
    if (is_fill)
        work(256);
    if (is_fill && is_due(&stack.until_extra, extra))
        fill_and_drain_again((size_t)token, top);
    if (is_fill && is_due(&stack.until_rare, rare))
        stall();
}

static void thread_end(void) {
    free(stack.entries);
    memset(&stack, 0, sizeof stack);
}

static const char *configure(const char *setting, long value) {
    static const char *const names[] = {"latency", "throughput", "memory", "extra",
                                        "rare",    "stall",      "table",  "twin"};
    long *values[] = {&latency, &throughput, &memory,     &extra,
                      &rare,    &stall_us,   &table_bits, &value};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(setting, names[i]) == 0) {
            *values[i] = value;
            return NULL;
        }
    return "there is no such setting";
}

static void process_start(void) {
    if (memory)
        table = memset(malloc(sizeof *table << table_bits), 1, sizeof *table << table_bits);
}

const arpool_plugin arpool_plugin_entry = {
    .abi = ARPOOL_PLUGIN_ABI,
    .name = "dearer",
    .push = push,
    .autorelease = autorelease,
    .pop = pop,
    .process_start = process_start,
    .thread_end = thread_end,
    .configure = configure,
};
