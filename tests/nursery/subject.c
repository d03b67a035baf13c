/* subject keep|leak|use-after-free object|biased|block: says which allocator made the thing, on a
 * thread that then ends, and does that with it. */
#include <arpool/block.h>

#include <pthread.h>

enum { BYTES = 64, LEAKED = 100 /* a stale pointer may hide one or two */ };

static const char *kind;
static void *volatile thing;

static bool is_block(void) {
    return strcmp(kind, "block") == 0;
}

static void *make(void *unused) {
    static const arpool_class small = {.name = "small", .size = BYTES};
    static const arpool_block_descriptor descriptor = {.size = sizeof(arpool_block)};
    if (is_block())
        thing = _Block_copy(&(arpool_block){_NSConcreteStackBlock, .descriptor = &descriptor});
    else
        thing = arpool_new_counted(&small, strcmp(kind, "biased") ? ARPOOL_ATOMIC : ARPOOL_BIASED);
    return unused;
}

static bool came_from_nursery(void) {
    arpool_object *header = arpool_counted(thing);
    return (is_block() ? ((arpool_allocation *)header)[-1].origin : header->isa) &
           ARPOOL_ISA_NURSERY;
}

static void release(void) {
    if (is_block())
        _Block_release(thing);
    else
        arpool_release(thing);
}

static void on_new_thread(void *(*body)(void *)) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, body, NULL) != 0 || pthread_join(thread, NULL) != 0)
        abort();
}

int main(int count, char **words) {
    if (count != 3)
        return 2;
    kind = words[2];
    on_new_thread(make);
    if (came_from_nursery() != arpool_uses_nursery())
        return 3;
    puts(arpool_uses_nursery() ? "nursery" : "malloc");
    fflush(stdout);
    if (strcmp(words[1], "leak") == 0)
        for (int i = 0; i < LEAKED; i++)
            make(NULL);
    if (strcmp(words[1], "use-after-free") == 0) {
        release();
        ((volatile long *)thing)[2] = 1;
    }
    return 0;
}
