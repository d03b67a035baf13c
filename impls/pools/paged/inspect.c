/* Reading a thread's pages, for print and for statistics. */
#include "pools/paged/engine.h"

bool paged_is_open(const arpool_paged *self) {
    /* From the cold end, where the outermost boundary is. */
    for (const arpool_page *page = self->placeholder ? NULL : self->cold; page; page = page->child)
        for (const uintptr_t *slot = arpool_page_slots(page); slot < page->next; slot++)
            if (self->policy->read(slot) == ARPOOL_PAGED_BOUNDARY)
                return true;
    return self->placeholder;
}

size_t paged_bytes_held(const arpool_paged *self) {
    const page_policy *policy = self->policy;
    size_t bytes = 0;
    for (const arpool_page *page = self->cold; page; page = page->child)
        bytes += policy->allocate ? policy->guard_size + page_size_at(policy, page->depth)
                                  : segment_cost(page_segment(policy, page->depth));
    return bytes;
}

static pool_entry boundary_at(const page_policy *policy, const void *slot) {
    return (pool_entry){ENTRY_BOUNDARY, slot,
                        .value = (void *)((uintptr_t)slot ^ policy->token_mask)};
}

static pool_entry describe(const page_policy *policy, const uintptr_t *slot) {
    uintptr_t word = policy->read(slot) & ~(uintptr_t)ARPOOL_PAGED_OFFERED;
    if (word == ARPOOL_PAGED_BOUNDARY)
        return boundary_at(policy, slot);
    return (pool_entry){ENTRY_OBJECT, slot, (void *)word, .releases = policy->releases_in(slot)};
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
