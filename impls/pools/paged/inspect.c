/* Reading a thread's pages: for print, for statistics, and to explain a bad token. */
#include "pools/paged/engine.h"

#include <sys/uio.h>
#include <unistd.h>

bool paged_is_open(const arpool_paged *self) {
    /* From the cold end, where the outermost boundary is. */
    for (const arpool_page *page = self->placeholder ? NULL : self->cold; page; page = page->child)
        for (const uintptr_t *slot = arpool_page_slots(page); slot < page->next; slot++)
            if (self->policy->read(slot) == ARPOOL_PAGED_BOUNDARY)
                return true;
    return self->placeholder;
}

size_t paged_bytes_held(const arpool_paged *self) {
    size_t bytes = 0;
    for (const arpool_page *page = self->cold; page; page = page->child)
        bytes += page_size_at(self->policy, page->depth);
    return bytes;
}

static pool_entry boundary_at(const page_policy *policy, const uintptr_t *slot) {
    return (pool_entry){ENTRY_BOUNDARY, slot,
                        .value = (void *)((uintptr_t)slot ^ policy->token_mask)};
}

static pool_entry describe(const page_policy *policy, const uintptr_t *slot) {
    uintptr_t word = policy->read(slot) & ~(uintptr_t)ARPOOL_PAGED_OFFERED;
    if (word == ARPOOL_PAGED_BOUNDARY)
        return boundary_at(policy, slot);
    return (pool_entry){ENTRY_OBJECT, slot, (void *)word,
                        .releases = policy->releases_in ? policy->releases_in(slot) : 1};
}

void paged_walk(const arpool_paged *self, arpool_walker *walker) {
    const page_policy *policy = self->policy;
    if (!self->hot && self->placeholder) {
        pool_entry entry = boundary_at(policy, &self->placeholder);
        walker->visit(walker, &entry);
    }
    const arpool_page *page = self->hot;
    while (page && page->child)
        page = page->child;
    for (; page; page = page->parent) {
        const uintptr_t *first = arpool_page_slots(page);
        pool_entry entry = {ENTRY_PAGE, page, .hot = page == self->hot, .cold = !page->parent,
                            .full = page->next == first + page_capacity(policy, page)};
        walker->visit(walker, &entry);
        for (const uintptr_t *slot = page->next; slot != first;) {
            entry = describe(policy, --slot);
            walker->visit(walker, &entry);
        }
    }
}

/* Through the kernel, which fails where a load would fault. */
static bool peek(uintptr_t address, void *copy, size_t size) {
    struct iovec to = {copy, size}, from = {(void *)address, size};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == (ssize_t)size;
}

static bool page_spans(const page_policy *policy, uintptr_t page, uint32_t depth, uintptr_t slot) {
    return slot >= page + sizeof(arpool_page) && slot < page + page_size_at(policy, depth);
}

/* Threads share no list of pages, so look for a live header at each alignment a page can have. */
static bool in_foreign_page(const page_policy *policy, uintptr_t slot) {
    for (uintptr_t alignment = SMALLEST_PAGE; alignment <= UINT64_C(1) << 32; alignment *= 2) {
        uintptr_t start = (slot & -alignment) + policy->lead_in;
        arpool_page header;
        if (peek(start, &header, sizeof header) && header.magic[0] == ARPOOL_PAGE_MAGIC &&
            header.magic[1] == PAGE_MAGIC_REST && page_spans(policy, start, header.depth, slot))
            return true;
    }
    return false;
}

token_fault paged_diagnose(const arpool_paged *self, const uintptr_t *slot) {
    uintptr_t address = (uintptr_t)slot, contents;
    if (address % sizeof *slot)
        return TOKEN_INVENTED;
    if (slot == &self->placeholder)
        return TOKEN_POPPED;
    for (const arpool_page *page = self->cold; page; page = page->child)
        if (page_spans(self->policy, (uintptr_t)page, page->depth, address))
            return TOKEN_POPPED;
    bool mapped = peek(address, &contents, sizeof contents);
    if (in_foreign_page(self->policy, address) || (mapped && contents == PLACEHOLDER_OPEN))
        return TOKEN_FOREIGN;
    if (address < self->freed_from || address >= self->freed_to)
        return TOKEN_UNKNOWN;
    /* The program's own blocks lie between the freed pages. */
    return !mapped || contents == ARPOOL_SCRIBBLE ? TOKEN_POPPED : TOKEN_REUSED;
}
