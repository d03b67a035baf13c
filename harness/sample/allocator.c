#include "harness/sample/allocator.h"

#include "harness/process/child.h"

#include <arpool/object.h>
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>

typedef int jemalloc_control(const char *, void *, size_t *, void *, size_t);

#if !SANITIZED
/* Some builds of jemalloc lack it, and would be handed glibc's blocks to free. */
void *aligned_alloc(size_t alignment, size_t size) {
    void *memory = NULL;
    int error = posix_memalign(&memory, MAX(alignment, sizeof memory), size);
    errno = error ?: errno;
    return memory;
}
#endif

void allocator_verify(const setup *self) {
    static const char *const family[] = {"malloc", "calloc",         "realloc",
                                         "free",   "posix_memalign", "memalign"};
    const char *library = allocator_libraries[setup_keyword(self, AXIS_ALLOCATOR)];
    const char *expected = *library ? library : "libc.";
    for (size_t i = 0; !SANITIZED && i < G_N_ELEMENTS(family); i++) {
        Dl_info provider = {.dli_fname = "nowhere"};
        dladdr(dlsym(RTLD_DEFAULT, family[i]), &provider);
        if (!g_str_has_prefix(basename(provider.dli_fname), expected))
            child_fail("asked for the %s allocator, but %s comes from %s%s",
                       self->of[AXIS_ALLOCATOR], family[i], provider.dli_fname,
                       *library ? "; is it installed?" : "");
    }
    if (arpool_uses_nursery() != setup_uses_nursery(self))
        child_fail("asked for the %s allocator, but arpool's nursery is %s",
                   self->of[AXIS_ALLOCATOR], arpool_uses_nursery() ? "on" : "off");
}

void allocator_purge(void) {
    jemalloc_control *control = dlsym(RTLD_DEFAULT, "mallctl");
    void (*mimalloc_collect)(bool) = dlsym(RTLD_DEFAULT, "mi_collect");
    if (control) {
        control("thread.tcache.flush", NULL, NULL, NULL, 0);
        control("arena.4096.purge", NULL, NULL, NULL, 0); /* MALLCTL_ARENAS_ALL */
    } else if (mimalloc_collect) {
        mimalloc_collect(true);
    } else {
        malloc_trim(0);
    }
}

heap_meter heap_meter_of_thread(void) {
    jemalloc_control *control = dlsym(RTLD_DEFAULT, "mallctl");
    heap_meter meter;
    size_t size = sizeof(void *);
    if (!control || arpool_uses_nursery() ||
        control("thread.allocatedp", &meter.allocated, &size, NULL, 0) != 0 ||
        control("thread.deallocatedp", &meter.freed, &size, NULL, 0) != 0)
        return (heap_meter){0};
    return meter;
}
