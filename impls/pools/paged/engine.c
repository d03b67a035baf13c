/* The page engine's slow paths: moving between pages, the placeholder, and the ends of a pop. */
#include "pools/paged/engine.h"

ARPOOL_INLINE void set_hot(arpool_paged *self, arpool_page *page) {
    self->hot = page;
    self->limit = NULL;
    if (!page)
        return;
    arpool_page_checked(page);
    if (!debug_modes)
        self->limit = arpool_page_slots(page) + page_capacity(self->policy, page);
    if (self->policy->turned_hot)
        self->policy->turned_hot(page);
}

ARPOOL_INLINE void step_up(arpool_paged *self) {
    arpool_page *full = self->hot;
    self->slots_beneath += full ? arpool_page_slots_used(full) : 0;
    set_hot(self, full && full->child ? full->child : page_new(self));
    if (!full && self->placeholder)
        self->policy->put(self->hot, ARPOOL_PAGED_BOUNDARY);
}

static void step_down(arpool_paged *self) {
    set_hot(self, self->hot->parent);
    self->slots_beneath -= self->hot ? arpool_page_slots_used(self->hot) : 0;
}

arpool_page *arpool_paged_step_down(arpool_paged *self) {
    if (!self->hot->parent)
        bad_pop_in_dealloc();
    step_down(self);
    return self->hot;
}

static uintptr_t *add(arpool_paged *self, uintptr_t word) {
    arpool_page *page = self->hot;
    if (page && self->policy->coalesce)
        self->policy->coalesce(arpool_page_checked(page));
    size_t used = page ? arpool_page_slots_used(page) : 0,
           capacity = page ? page_capacity(self->policy, page) : 0;
    if (used > capacity)
        arpool_page_damaged(page, "a page's next free slot");
    if (used == capacity)
        step_up(self);
    return self->policy->put(self->hot, word);
}

void arpool_paged_add_slow(arpool_paged *self, uintptr_t word) {
    add(self, word);
}

/* The placeholder's token is a thread-local address, so a fiber's stack cannot have one. */
void *arpool_paged_push_slow(arpool_paged *self, arpool_site site) {
    void *boundary = &self->placeholder;
    if (debug_modes & DEBUG_PAGE_PER_POOL)
        step_up(self);
    if (self->hot || self->placeholder || running_fiber_stack()) {
        boundary = add(self, ARPOOL_PAGED_BOUNDARY);
    } else {
        thread_use_pool(self->policy->pool);
        self->placeholder = true;
    }
    sites_note_push(self->policy->pool, site.function ? site : ARPOOL_CALLER);
    return boundary;
}

/* A token in a page that is not this thread's cannot be told apart without reading that page. */
static token_fault diagnose(const arpool_paged *self, const uintptr_t *slot) {
    if (!slot || (uintptr_t)slot % sizeof *slot)
        return TOKEN_INVENTED;
    for (const arpool_page *page = self->cold; page; page = page->child)
        if ((uintptr_t)slot - (uintptr_t)page < page_size_at(self->policy, page->depth))
            return TOKEN_POPPED;
    return slot == (const void *)&self->placeholder ? TOKEN_POPPED : TOKEN_UNKNOWN;
}

/* Looks only at this thread's live pages, and at no more of them than the pop will drain. */
static arpool_paged_place locate(const arpool_paged *self, uintptr_t *slot) {
    arpool_page *page = self->hot;
    while (page && !arpool_page_holds(arpool_page_checked(page), slot))
        page = page->parent;
    if (page && self->policy->read(slot) == ARPOOL_PAGED_BOUNDARY)
        return (arpool_paged_place){page, slot};
    bad_token((void *)((uintptr_t)slot ^ self->policy->token_mask), diagnose(self, slot));
}

arpool_paged_place arpool_paged_find(arpool_paged *self, void *token) {
    uintptr_t *slot = token;
    if (token == &self->placeholder && self->placeholder) {
        /* The placeholder stays good until the drain is over, for a dealloc may jump out of it. */
        const page_policy *policy = self->policy;
        if (self->hot)
            policy->pool->pop(
                (void *)((uintptr_t)arpool_page_slots(self->cold) ^ policy->token_mask));
        self->placeholder = 0;
        return (arpool_paged_place){0};
    }
    arpool_paged_place place = locate(self, slot);
    if (debug_modes & DEBUG_HIGH_WATER) {
        size_t used = self->slots_beneath + arpool_page_slots_used(self->hot);
        page_set_high_water(self->policy, self->hot,
                            debug_note_slots_in_use(self->policy->pool, used));
    }
    return place;
}

void arpool_paged_destroy(arpool_paged *self, uintptr_t *stop, uint64_t position,
                          arpool_object *object) {
    self->policy->destroy_and_drain(stop, position, object);
}

/* A page that is at least half full keeps one empty child, so that a cycle of small pools across
 * its edge allocates nothing. */
void arpool_paged_trim(arpool_paged *self) {
    arpool_page *page = self->hot;
    bool gives_up_page = (debug_modes & DEBUG_PAGE_PER_POOL) ||
                         ((debug_modes & DEBUG_MISSING_POOLS) && !page->parent);
    if (gives_up_page && arpool_page_is_empty(page)) {
        step_down(self);
        pages_free(self, page);
    } else if (page->child) {
        bool under_half = arpool_page_slots_used(page) < page_capacity(self->policy, page) / 2;
        arpool_page *first_unwanted = under_half ? page->child : page->child->child;
        if (first_unwanted)
            pages_free(self, first_unwanted);
    }
}

void paged_free_all(arpool_paged *self) {
    while (self->hot)
        step_down(self);
    pages_free(self, self->cold);
    self->placeholder = 0;
}
