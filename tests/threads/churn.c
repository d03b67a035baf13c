#include "churn.h"

enum { PLACES = 4, STEPS_PER_POOL = 6 };

/* Holders write their marks without atomics and the dealloc reads them, so TSan reports a release
 * that fails to order the two. */
typedef struct {
    arpool_object base;
    bool dead;
    unsigned marks[CHURN_THREADS];
} item;

static item *strong[PLACES];
static arpool_weak weak[PLACES];

/* Relaxed, so that the test adds no ordering of its own. */
static int64_t alive, unseen_marks;

static void add_to(int64_t *total, int64_t change) {
    __atomic_fetch_add(total, change, __ATOMIC_RELAXED);
}

static void item_dealloc(void *self) {
    item *dying = self;
    REQUIRE(!dying->dead);
    dying->dead = true;
    for (int i = 0; i < CHURN_THREADS; i++)
        add_to(&unseen_marks, -(int64_t)dying->marks[i]);
    add_to(&alive, -1);
    if (dying->marks[0] % 2)
        arpool_pop(arpool_push());
}

static const arpool_class item_class = {
    .name = "item", .size = sizeof(item), .dealloc = item_dealloc};

static item *swap(unsigned place, item *object) {
    return __atomic_exchange_n(&strong[place], object, __ATOMIC_ACQ_REL);
}

static item *obtain(unsigned *seed) {
    switch (rand_r(seed) % 4) {
    case 0:
        add_to(&alive, 1);
        return arpool_new_counted(&item_class, rand_r(seed) % 4 ? ARPOOL_BIASED : ARPOOL_ATOMIC);
    case 1:
        return swap(rand_r(seed) % PLACES, NULL);
    default:
        return arpool_weak_load(&weak[rand_r(seed) % PLACES]);
    }
}

static void use(item *object, unsigned *seed) {
    switch (rand_r(seed) % 8) {
    case 0:
    case 1:
        arpool_weak_store(&weak[rand_r(seed) % PLACES], object);
        break;
    case 2:
    case 3:
        arpool_release(swap(rand_r(seed) % PLACES, arpool_retain(object)));
        break;
    case 4:
        arpool_disown(object);
        break;
    default:
        for (int run = rand_r(seed) % 3; run > 0; run--)
            arpool_autorelease(arpool_retain(object));
    }
}

void churn(unsigned thread, unsigned *seed) {
    ARPOOL_SCOPE;
    for (int step = 0; step < STEPS_PER_POOL; step++) {
        item *object = obtain(seed);
        if (!object)
            continue;
        use(object, seed);
        use(object, seed);
        REQUIRE(!object->dead);
        object->marks[thread]++;
        add_to(&unseen_marks, 1);
        if (rand_r(seed) % 2)
            arpool_autorelease(object);
        else
            arpool_release(object);
    }
}

void churn_finish(void) {
    for (unsigned place = 0; place < PLACES; place++)
        arpool_release(swap(place, NULL));
    arpool_settle();
    for (unsigned place = 0; place < PLACES; place++)
        REQUIRE(!arpool_weak_load(&weak[place]));
    REQUIRE(alive == 0 && unseen_marks == 0);
}
