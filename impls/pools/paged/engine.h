/* What a paged pool's source file gives the engine, and what it gets back. */
#pragma once

#include "core/pool.h"
#include "core/segments.h"

#include <arpool/detail/paged.h>

#include <unistd.h>

_Static_assert(sizeof(arpool_page) == 56, "a 4096-byte page has 505 slots");

enum { SMALLEST_PAGE = 256 };

#define PAGE_MAGIC_REST UINT64_C(0x4547415045534145)

typedef struct arpool_page_policy {
    const arpool_plugin *pool;
    uintptr_t *(*put)(arpool_page *page, uintptr_t word);
    uintptr_t (*read)(const uintptr_t *slot);
    size_t (*releases_in)(const uintptr_t *slot);
    void (*destroy_and_drain)(uintptr_t *stop, uint64_t position, arpool_object *dead);
    uintptr_t token_mask;
    size_t page_size; /* the setting; 0 means the system's */
    bool in_use;      /* set once, by the first page of any thread */

    /* The rest is optional. */
    void (*coalesce)(arpool_page *page); /* a return value on top, which nobody claimed */
    size_t guard_size;                   /* in front of each page */
    size_t (*size_at)(uint32_t depth);   /* for pages that differ in size */
    void *(*allocate)(size_t size);      /* in place of segment_new */
    void (*release)(arpool_page *page, size_t size);        /* in place of segment_free */
    void (*set_writable)(arpool_page *page, bool writable); /* around each write to a header */
    void (*turned_hot)(arpool_page *page);
} page_policy;

static inline size_t page_size_at(const page_policy *policy, uint32_t depth) {
    if (policy->size_at)
        return policy->size_at(depth);
    return policy->page_size ? policy->page_size : (size_t)getpagesize();
}

static inline size_t page_capacity(const page_policy *policy, const arpool_page *page) {
    return (page_size_at(policy, page->depth) - sizeof *page) / sizeof(uintptr_t);
}

static inline segment page_segment(const page_policy *policy, uint32_t depth) {
    return (segment){depth, page_size_at(policy, depth), .aligned = true};
}

/* Stops the program if the kernel refuses. */
void memory_protect(void *start, size_t size, bool writable);

/* Checks the whole magic and the owner. */
arpool_page *page_verified(arpool_page *page);

void page_set_high_water(const page_policy *policy, arpool_page *page, size_t mark);

/* Adds a child to the hot page, or makes the first page. */
arpool_page *page_new(arpool_paged *self);

/* Frees the page and its descendants. */
void pages_free(arpool_paged *self, arpool_page *first);

/* Frees the pages of a stack that is drained. */
void paged_free_all(arpool_paged *self);

bool paged_is_open(const arpool_paged *self);
void paged_walk(const arpool_paged *self, arpool_walker *walker);
size_t paged_bytes_held(const arpool_paged *self);

/* Takes "page-size": a power of two from `smallest` up. */
const char *paged_configure(page_policy *policy, const char *setting, long value, size_t smallest);
