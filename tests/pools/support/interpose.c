/* Stands between arpool and the C library, to count calls and to pretend to another page size. */
#include "tests/pools/support/fixtures.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

__thread volatile call_counts calls;

#ifndef SANITIZED

void *__libc_malloc(size_t size);
void *__libc_memalign(size_t alignment, size_t size);

void *malloc(size_t size) {
    calls.allocations++;
    return __libc_malloc(size);
}

int posix_memalign(void **memory, size_t alignment, size_t size) {
    calls.allocations++;
    if (alignment & (alignment - 1))
        return EINVAL;
    return (*memory = __libc_memalign(alignment, size)) ? 0 : ENOMEM;
}

void *mmap(void *start, size_t size, int protection, int flags, int file, off_t offset) {
    calls.allocations++;
    size_t real = sysconf(_SC_PAGESIZE), page = file < 0 ? (size_t)getpagesize() : real,
           slack = page - real;
    long mapped = syscall(SYS_mmap, start, size + slack, protection, flags, file, offset);
    return mapped == -1 ? MAP_FAILED : (void *)((mapped + slack) & -page);
}

int mprotect(void *start, size_t size, int protection) {
    calls.protections++;
    assert_int_equal(size % getpagesize(), 0);
    return (int)syscall(SYS_mprotect, start, size, protection);
}

int pthread_mutex_lock(pthread_mutex_t *mutex) {
    calls.locks++;
    return ((int (*)(pthread_mutex_t *))dlsym(RTLD_NEXT, "pthread_mutex_lock"))(mutex);
}

int getpagesize(void) {
    static int size;
    if (!size) {
        const char *pretended = getenv("PRETEND_PAGE_SIZE");
        size = (int)(pretended ? strtol(pretended, NULL, 10) : sysconf(_SC_PAGESIZE));
    }
    return size;
}

#endif
