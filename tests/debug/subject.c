/* A program to debug. Its argument names what it does. */
#include <arpool/arpool.h>

#include <pthread.h>

#define OUT_OF_LINE __attribute__((noinline))

static _Atomic int alive;

static void widget_dealloc(void *self) {
    (void)self;
    alive--;
}

static void *new_widget(void) {
    static const arpool_class widget_class = {
        .name = "widget", .size = sizeof(arpool_object), .dealloc = widget_dealloc};
    alive++;
    return arpool_new(&widget_class);
}

static void *lend(void *object) {
    return arpool_autorelease(object);
}

static void *lend_again(void *object) {
    return arpool_autorelease(object);
}

static void fill(int count) {
    while (count--)
        arpool_autorelease(new_widget());
}

static void fill_in_dealloc(void *self) {
    arpool_autorelease(arpool_retain(self));
    fill(600);
    arpool_push();
    fill(1);
}

static void *work(void *shared) {
    static const arpool_class filler = {
        .name = "filler", .size = sizeof(arpool_object), .dealloc = fill_in_dealloc};
    arpool_release(arpool_retain_returned(arpool_autorelease_return(new_widget())));
    for (int round = 0; round < 3; round++) {
        ARPOOL_SCOPE;
        arpool_defer(new_widget(), arpool_release);
        arpool_autorelease(arpool_new(&filler));
        arpool_autorelease(NULL);
        arpool_push();
        for (int i = 0; i < 600; i++)
            lend(arpool_retain(shared));
        arpool_weak weak = {0};
        arpool_weak_store(&weak, lend(new_widget()));
        arpool_weak_store(&weak, NULL);
    }
    arpool_push();
    return lend(new_widget());
}

static void correct(void) {
    void *shared = new_widget();
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, shared);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    arpool_release(shared);
}

static void dump(void) {
    ARPOOL_SCOPE;
    lend(arpool_retain(lend_again(new_widget())));
    ARPOOL_SCOPE;
    fill(3);
    arpool_defer(malloc(1), free);
    arpool_print(stdout);
}

static void storage(void) {
    arpool_token outer = arpool_push();
    fill(1);
    printf("%zu ", arpool_bytes_held());
    arpool_token inner = arpool_push();
    printf("%zu ", arpool_bytes_held());
    arpool_pop(inner);
    printf("%zu ", arpool_bytes_held());
    arpool_pop(outer);
    printf("%zu\n", arpool_bytes_held());
}

static void no_pool(void) {
    fill(3);
    arpool_token pool = arpool_push();
    lend_again(new_widget());
    arpool_pop(pool);
    lend(new_widget());
    arpool_drain_all();
}

OUT_OF_LINE void spike(int count) {
    ARPOOL_SCOPE;
    fill(count);
    lend(new_widget());
}

static void spikes(void) {
    /* A spike takes two more slots than its count: the boundary and the lent widget. */
    static const int counts[] = {254, 255, 511, 512, 3000, 100};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        spike(counts[i]);
}

OUT_OF_LINE void release_borrowed(void) {
    ARPOOL_SCOPE;
    arpool_release(lend(new_widget()));
}

static void autorelease_twice(void) {
    ARPOOL_SCOPE;
    lend_again(lend(new_widget()));
}

static void *release(void *object) {
    arpool_release(object);
    return NULL;
}

static void release_on_another_thread(void) {
    ARPOOL_SCOPE;
    pthread_t thread;
    pthread_create(&thread, NULL, release, lend(new_widget()));
    pthread_join(thread, NULL);
}

static void pop_twice(void) {
    ARPOOL_SCOPE;
    fill(1);
    arpool_token pool = arpool_push();
    arpool_pop(pool);
    arpool_pop(pool);
}

#define ACT(name)                                                                                  \
    { #name, name }

int main(int count, char **words) {
    static const struct {
        const char *name;
        void (*run)(void);
    } acts[] = {ACT(correct),
                ACT(dump),
                ACT(storage),
                ACT(no_pool),
                ACT(spikes),
                ACT(release_borrowed),
                ACT(pop_twice),
                ACT(autorelease_twice),
                ACT(release_on_another_thread)};
    for (size_t i = 0; count == 2 && i < sizeof acts / sizeof *acts; i++) {
        if (strcmp(words[1], acts[i].name) == 0) {
            acts[i].run();
            printf("%d alive\n", alive);
            return 0;
        }
    }
    return 2;
}
