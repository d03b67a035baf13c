/* Preloaded into a GNUstep program with one thread, this counts its objects without the recorder,
 * and by other means: malloc, free and GNUstep's debugging hook. It writes JSON to $CENSUS. */
#include <objc/runtime.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

void *__libc_malloc(size_t size);
void __libc_free(void *block);
void GSSetDebugAllocationFunctions(void (*add)(Class, id), void (*remove)(Class, id));

/* GNUstep leaves the first word of an object's block unused. It gets this, and the size. */
#define MARK UINT64_C(0xce9505ab)

static void *latest_block;
static size_t latest_size;
static long drains, mallocs, objects, deaths_in_drains;

static struct { long live, peak; } exact, rounded;

/* As jemalloc rounds: to 16 bytes, and above 128 to a quarter of a power of two. */
static long size_class(long size) {
    long step = 16;
    while (8 * step < size)
        step *= 2;
    return (size + step - 1) / step * step;
}

static void add_bytes(long sign, long size) {
    exact.live += sign * size;
    rounded.live += sign * size_class(size);
    exact.peak = exact.live > exact.peak ? exact.live : exact.peak;
    rounded.peak = rounded.live > rounded.peak ? rounded.live : rounded.peak;
}

void *malloc(size_t size) {
    mallocs++;
    latest_size = size;
    return latest_block = __libc_malloc(size);
}

void free(void *block) {
    uint64_t *first = block;
    if (first && *first >> 32 == MARK) {
        add_bytes(-1, (uint32_t)*first);
        deaths_in_drains += drains > 0;
        *first = 0;
    }
    __libc_free(block);
}

/* Also called when an object changes its class. */
static void on_add(__attribute__((unused)) Class class, id object) {
    uint64_t *first = (uint64_t *)object - 2;
    if (first != latest_block || *first)
        return;
    *first = MARK << 32 | latest_size;
    objects++;
    add_bytes(1, (long)latest_size);
}

static void on_remove(__attribute__((unused)) Class class, __attribute__((unused)) id object) {}

static void (*original_empty)(id, SEL);

static void counting_empty(id pool, SEL selector) {
    drains++;
    original_empty(pool, selector);
    drains--;
}

__attribute__((constructor)) static void start(void) {
    GSSetDebugAllocationFunctions(on_add, on_remove);
    Method empty =
        class_getInstanceMethod(objc_getClass("NSAutoreleasePool"), sel_registerName("emptyPool"));
    original_empty = (void *)method_setImplementation(empty, (void *)counting_empty);
}

__attribute__((destructor)) static void report(void) {
    FILE *out = fopen(getenv("CENSUS"), "w");
    fprintf(out,
            "{\"mallocs\": %ld, \"objects\": %ld, \"deaths_in_drains\": %ld, "
            "\"peak_live_bytes\": %ld, \"peak_in_size_classes\": %ld}\n",
            mallocs, objects, deaths_in_drains, exact.peak, rounded.peak);
    fclose(out);
}
