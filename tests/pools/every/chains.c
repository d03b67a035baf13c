/* Destruction does not recurse, by any route, and keeps its order. */
#include "tests/pools/support/fixtures.h"

typedef struct node {
    arpool_object base;
    struct node *parent, *children[2];
    size_t number, children_dead;
    arpool_weak self;
} node;

static void (*let_go)(void *object);
static size_t started, finished;

static void node_dealloc(void *object) {
    node *self = object;
    assert_int_equal(self->number, started++);
    assert_null(arpool_weak_load(&self->self));
    if (self->parent) /* whose memory must still be there */
        assert_int_equal(self->parent->children_dead++, self == self->parent->children[1]);
    for (int i = 0; i < 2; i++)
        if (self->children[i])
            let_go(self->children[i]);
    if (self->number < 32 && !self->children[1]) /* a list, above the depth where order changes */
        assert_int_equal(self->children_dead, self->children[0] != NULL);
    finished++;
}

static const arpool_class node_class = {
    .name = "node", .size = sizeof(node), .dealloc = node_dealloc};

static node *node_new(node *parent, int side, size_t number) {
    node *made = arpool_new_sized_counted(&node_class, sizeof(node) + number % 2 * 8, number % 3);
    made->number = number;
    made->parent = parent;
    if (parent)
        parent->children[side] = made;
    if (number % 5 == 0)
        arpool_weak_store(&made->self, made);
    return made;
}

/* Numbered as recursion would destroy it. With leaves, each node of the spine also has one. */
static void destroy_a_chain(size_t length, bool leaves) {
    started = finished = 0;
    node *head = node_new(NULL, 0, 0), *last = head;
    for (size_t i = 1; i < length; i++) {
        if (leaves)
            node_new(last, 1, 2 * length - 1 - i);
        last = node_new(last, 0, i);
    }
    let_go(head);
    assert_int_equal(finished, leaves ? 2 * length - 1 : length);
}

static void destroy_chains(void) {
    for (size_t length = 1; length < 130; length++)
        destroy_a_chain(length, length % 2);
    destroy_a_chain(affordable(100000), false);
    destroy_a_chain(affordable(100000), true);
}

static void through_a_pool(void *object) {
    ARPOOL_SCOPE;
    arpool_autorelease(object);
}

static void through_a_cleanup(void *object) {
    ARPOOL_SCOPE;
    arpool_defer(object, arpool_release);
}

static void through_a_stack(void *object) {
    arpool_stack *stack = arpool_stack_new(), *outer = arpool_stack_switch(stack);
    arpool_autorelease(object);
    arpool_stack_switch(outer);
    arpool_stack_free(stack);
}

static void destroy_chains_by(void (*route)(void *)) {
    let_go = route;
    on_small_thread(destroy_chains);
}

TEST(a_chain_of_releases_fits_a_small_stack) {
    destroy_chains_by(arpool_release);
}

TEST(a_chain_of_pools_fits_a_small_stack) {
    destroy_chains_by(through_a_pool);
}

TEST(a_chain_of_cleanups_fits_a_small_stack) {
    destroy_chains_by(through_a_cleanup);
}

TEST(a_chain_of_stacks_fits_a_small_stack) {
    destroy_chains_by(through_a_stack);
}

static void set_flag(void *flag) {
    *(bool *)flag = true;
}

static void with_a_local_cleanup(void *object) {
    bool ran = false;
    arpool_token pool = arpool_push();
    arpool_defer(&ran, set_flag);
    arpool_pop(pool);
    assert_true(ran);
    arpool_release(object);
}

TEST(a_cleanup_is_never_put_off) {
    let_go = with_a_local_cleanup;
    destroy_a_chain(200, false);
}

static jmp_buf landing;
static void *volatile abandoned[300]; /* the library never gets to free them */

static void jump_out(void *self) {
    static size_t count;
    abandoned[count++] = self;
    longjmp(landing, 1);
}

static void jump_once(void) {
    if (!setjmp(landing))
        arpool_release(item_new(0, jump_out));
}

static void jump_and_destroy_chains(void) {
    let_go = arpool_release;
    for (size_t jumps = 1; jumps <= 300; jumps++) {
        jump_once();
        assert_int_equal(deaths, jumps);
        if (jumps < 60 || jumps == 300)
            destroy_a_chain(100, false);
    }
}

TEST(jumps_out_of_deallocs_do_not_use_up_the_depth) {
    on_small_thread(jump_and_destroy_chains);
}

static void jump_at_depth_500(void *object) {
    if (started == 500)
        longjmp(landing, 1);
    arpool_release(object);
}

static __attribute__((noinline)) void release_from_far_down(void *object) {
    volatile char room[40000];
    room[0] = 0;
    arpool_release(object);
    room[1] = room[0];
}

TEST(a_jump_out_of_a_long_chain_holds_back_no_later_release) {
    skip_if_sanitized(); /* the chain is leaked */
    let_go = jump_at_depth_500;
    if (!setjmp(landing))
        destroy_a_chain(1000, false);
    release_from_far_down(item_new(0, NULL));
    assert_int_equal(deaths, 1);
}

static void now_and_then_from_far_down(void *object) {
    (started % 100 ? arpool_release : release_from_far_down)(object);
}

TEST(a_chain_with_some_large_frames_does_not_recurse) {
    let_go = now_and_then_from_far_down;
    destroy_a_chain(300000, false);
}

TEST(autoreleases_get_their_fast_path_back_after_a_jump) {
    if (arpool_watches_deaths || ARPOOL_POOL->typical_ns)
        isolated_skip();
    jump_once();
    ARPOOL_SCOPE;
    item *kept = arpool_autorelease(item_new(0, NULL));
    assert_false(arpool_passes_gate(kept));
    for (int i = 0; i < 70000; i++)
        through_a_pool(arpool_retain(kept));
    assert_true(arpool_passes_gate(kept));
}

static void autorelease_many_then_self(void *self) {
    autorelease_items(affordable(70000));
    arpool_autorelease(self);
}

static void release_a_busy_one(void *self) {
    arpool_release(item_new(0, autorelease_many_then_self));
    arpool_autorelease(self);
}

static void outlast_the_gate(void) {
    arpool_token pool = arpool_push();
    arpool_release(item_new(0, release_a_busy_one));
    item *successors[] = {item_new('a', NULL), item_new('b', NULL)};
    arpool_pop(pool);
    assert_string_equal(death_order, "");
    arpool_release(successors[0]);
    arpool_release(successors[1]);
}

TEST(a_dealloc_that_only_seemed_abandoned_may_still_autorelease_itself) {
    on_small_thread(outlast_the_gate);
    assert_int_equal(deaths, affordable(70000) + 4);
}
