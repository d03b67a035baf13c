/* When protected's pages can be written, and what that costs. */
#include "tests/pools/support/fixtures.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static sigjmp_buf landing;
static void *volatile fault_address;

static void note_fault(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    fault_address = info->si_addr;
    siglongjmp(landing, 1);
}

static void assert_write_faults(void *address) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = note_fault, .sa_flags = SA_SIGINFO},
              NULL);
    fault_address = NULL;
    if (!sigsetjmp(landing, 1))
        *(volatile char *)address = 0;
    assert_ptr_equal(fault_address, address);
}

static void write_to_every_page(void *unused) {
    (void)unused;
    arpool_page *page = ARPOOL_POOL_THREAD.hot;
    while (page->child)
        page = page->child;
    for (; page; page = page->parent) {
        assert_write_faults(page);
        assert_write_faults((char *)page + getpagesize() - 1);
    }
}

TEST(a_stray_write_faults_at_once_even_from_a_dealloc) {
    ARPOOL_SCOPE;
    arpool_autorelease(item_new(0, write_to_every_page));
    autorelease_items(getpagesize() / sizeof(void *));
    assert_int_equal(arpool_bytes_held(), 2 * getpagesize());
    write_to_every_page(NULL);
}

TEST(each_write_costs_two_system_calls) {
    skip_if_sanitized();
    ARPOOL_SCOPE;
    autorelease_items(1);
    size_t before = calls.protections;
    arpool_token pool = arpool_push();
    autorelease_items(10);
    assert_int_equal(calls.protections - before, 2 * 11);
    arpool_pop(pool);
    assert_int_equal(calls.protections - before, 4 * 11);
}

static arpool_page *unprotected_page(void) {
    arpool_push();
    autorelease_items(1);
    mprotect(ARPOOL_POOL_THREAD.hot, getpagesize(), PROT_READ | PROT_WRITE);
    return ARPOOL_POOL_THREAD.hot;
}

FATAL_TEST(each_write_checks_the_whole_magic, "magic") {
    unprotected_page()->magic[1] ^= 1;
    autorelease_items(1);
}

FATAL_TEST(each_write_checks_the_owning_thread, "owning thread") {
    unprotected_page()->owner = 0;
    autorelease_items(1);
}

TEST(a_page_is_a_whole_number_of_system_pages) {
    assert_non_null(arpool_configure("page-size", getpagesize() / 2));
    assert_null(arpool_configure("page-size", 4L * getpagesize()));
    ARPOOL_SCOPE;
    autorelease_items(1);
    assert_int_equal((uintptr_t)ARPOOL_POOL_THREAD.hot % (4 * getpagesize()), 0);
    assert_write_faults((char *)ARPOOL_POOL_THREAD.hot + 4 * getpagesize() - 1);
}
