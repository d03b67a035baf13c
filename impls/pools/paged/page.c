/* Making, checking and freeing pages. */
#include "pools/paged/engine.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>

void arpool_page_damaged(const void *place, const char *what) {
    arpool_fatal("pool corrupted: %s at %p was overwritten", what, place);
}

void arpool_pointer_too_wide(uintptr_t word) {
    arpool_fatal("%p needs more than 48 bits, which this pool cannot store; use flat or baseline",
                 (void *)word);
}

const char *paged_configure(page_policy *policy, const char *setting, long value, size_t smallest) {
    enum { LARGEST = 1 << 24 };
    if (strcmp(setting, "page-size") != 0)
        return "there is no such setting";
    if (value < (long)smallest || value > LARGEST || (value & (value - 1)))
        return "page-size must be a power of two up to 16 MiB, and at least 256 bytes (a system "
               "page, if pages are protected)";
    if (__atomic_load_n(&policy->in_use, __ATOMIC_RELAXED))
        return "page-size must be set before the pool is first used";
    policy->page_size = (size_t)value;
    return NULL;
}

void memory_protect(void *start, size_t size, bool writable) {
    if (mprotect(start, size, writable ? PROT_READ | PROT_WRITE : PROT_READ) != 0)
        arpool_fatal("out of memory or mappings to protect a pool page: %s", strerror(errno));
}

static uintptr_t current_owner(void) {
    return (uintptr_t)running_fiber_stack() ?: (uintptr_t)pthread_self();
}

arpool_page *page_verified(arpool_page *page) {
    if (arpool_page_checked(page)->magic[1] != PAGE_MAGIC_REST)
        arpool_page_damaged(page, "a page's magic");
    if (page->owner != current_owner())
        arpool_page_damaged(page, "a page's owning thread");
    return page;
}

static void set_writable(const page_policy *policy, arpool_page *page, bool writable) {
    if (policy->set_writable)
        policy->set_writable(page, writable);
}

static void set_child(const page_policy *policy, arpool_page *page, arpool_page *child) {
    if (!page)
        return;
    set_writable(policy, page, true);
    page->child = child;
    set_writable(policy, page, false);
}

void page_set_high_water(const page_policy *policy, arpool_page *page, size_t mark) {
    set_writable(policy, page, true);
    page->high_water = mark < UINT32_MAX ? (uint32_t)mark : UINT32_MAX;
    set_writable(policy, page, false);
}

arpool_page *page_new(arpool_paged *self) {
    page_policy *policy = self->policy;
    arpool_page *parent = self->hot ? page_verified(self->hot) : NULL;
    if (!parent) {
        thread_use_pool(policy->pool);
        if (!__atomic_load_n(&policy->in_use, __ATOMIC_RELAXED))
            __atomic_store_n(&policy->in_use, true, __ATOMIC_RELAXED);
    }
    uint32_t depth = parent ? parent->depth + 1 : 0;
    segment which = page_segment(policy, depth);
    arpool_page *page =
        allocated(policy->allocate ? policy->allocate(which.size) : segment_new(which, parent),
                  "a pool page");
    *page = (arpool_page){.magic = {ARPOOL_PAGE_MAGIC, PAGE_MAGIC_REST},
                          .next = arpool_page_slots(page),
                          .owner = current_owner(),
                          .parent = parent,
                          .depth = depth,
                          .high_water = parent ? parent->high_water : 0};
    set_writable(policy, page, false);
    set_child(policy, parent, page);
    if (!parent)
        self->cold = page;
    return page;
}

static void page_free(const page_policy *policy, arpool_page *page) {
    set_writable(policy, page, true);
    if (policy->release)
        policy->release(page, page_size_at(policy, page->depth));
    else
        segment_free(page_segment(policy, page->depth), page);
}

void pages_free(arpool_paged *self, arpool_page *first) {
    if (!first)
        return;
    if (first == self->cold)
        self->cold = NULL;
    else
        set_child(self->policy, first->parent, NULL);
    arpool_page *page = first;
    while (page_verified(page)->child)
        page = page->child;
    for (arpool_page *parent; page != first; page = parent) { /* segments go newest first */
        parent = page->parent;
        page_free(self->policy, page);
    }
    page_free(self->policy, first);
}
