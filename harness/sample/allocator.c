#include "harness/sample/allocator.h"

#include "harness/support/message.h"

#include <dlfcn.h>

enum { CACHED_OBJECTS_PER_SIZE = 4096 };

const allocator_kind standard_allocator = SANITIZED ? ALLOCATOR_SYSTEM : ALLOCATOR_JEMALLOC;

void allocator_require(allocator_kind kind) {
    if (SANITIZED && kind != ALLOCATOR_SYSTEM)
        refuse("a sanitizer build can only use --allocator system");
}

const char *allocator_preload(allocator_kind kind) {
    return kind == ALLOCATOR_SYSTEM ? NULL : "libjemalloc.so.2";
}

void allocator_verify(allocator_kind kind) {
    Dl_info provider;
    const char *expected = allocator_preload(kind) ? "libjemalloc." : "libc.";
    if (!dladdr(dlsym(RTLD_DEFAULT, "malloc"), &provider))
        child_fail("cannot tell where malloc comes from");
    if (!SANITIZED && !g_str_has_prefix(basename(provider.dli_fname), expected))
        child_fail("asked for the %s allocator, but malloc comes from %s", allocator_names[kind],
                   provider.dli_fname);
}

void allocator_start_thread(allocator_kind kind) {
    if (kind == ALLOCATOR_CACHE)
        arpool_cache_objects(CACHED_OBJECTS_PER_SIZE);
}

heap_meter heap_meter_of_thread(void) {
    int (*control)(const char *, void *, size_t *, void *, size_t) = dlsym(RTLD_DEFAULT, "mallctl");
    heap_meter meter;
    size_t size = sizeof(void *);
    if (!control || control("thread.allocatedp", &meter.allocated, &size, NULL, 0) != 0 ||
        control("thread.deallocatedp", &meter.freed, &size, NULL, 0) != 0)
        return (heap_meter){0};
    return meter;
}
