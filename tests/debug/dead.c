/* dead USE COUNTING: uses a dead object in that way. */
#include <arpool/block.h>
#include <arpool/objc.h>
#include <arpool/queue.h>

static const arpool_class invoice = {.name = "invoice", .size = 64};
static void *volatile dead;

static __attribute__((noinline)) void kill_it(void *object) {
    objc_release(dead = object);
    __asm__ volatile(""); /* no tail call, so that backtraces have this function */
}

static void release_what_is_borrowed(void *counting) {
    kill_it(arpool_autorelease(arpool_new_counted(&invoice, *(int *)counting)));
}

static void keep_self(void *self) {
    dead = arpool_retain(self);
}

static void call_dead_block(void) {
    static const arpool_block_descriptor descriptor = {.size = sizeof(arpool_block)};
    kill_it(_Block_copy(&(arpool_block){_NSConcreteStackBlock, .descriptor = &descriptor}));
    ((void (*)(void *))((arpool_block *)dead)->invoke)(dead);
}

int main(int count, char **words) {
    static const arpool_class clingy = {.name = "clingy", .size = 64, .dealloc = keep_self};
    if (count != 3)
        return 2;
    const char *use = words[1];
    int counting = words[2][0] - '0';
    ARPOOL_SCOPE;
    kill_it(arpool_new_counted(strcmp(use, "escaped") == 0 ? &clingy : &invoice, counting));
    if (strcmp(use, "retained") == 0)
        objc_retain(dead);
    if (strcmp(use, "released") == 0)
        objc_release(dead);
    if (strcmp(use, "autoreleased") == 0)
        objc_autorelease(dead);
    if (strcmp(use, "stored") == 0)
        arpool_weak_store(&(arpool_weak){0}, dead);
    if (strcmp(use, "asked") == 0)
        arpool_retain_count(dead);
    if (strcmp(use, "called") == 0)
        call_dead_block();
    if (strcmp(use, "drained") == 0) {
        arpool_queue *queue = arpool_queue_new(1);
        arpool_queue_submit(queue, release_what_is_borrowed, &counting, NULL);
        arpool_queue_free(queue);
    }
    return 0;
}
