/* Two threads write to objects that they share, ordered by nothing but arpool. With an argument,
 * both write the same field, which is a race. */
#include <arpool/arpool.h>
#include <arpool/detail/block.h>
#include <arpool/objc.h>

#include <pthread.h>

enum { ATOMIC, THROUGH_OBJC, BIASED, DISOWNED, ORPHANED, WEAKLY_HELD, BLOCK, KINDS };
enum { THREADS = 2, NOTES = 8 * KINDS };

typedef struct {
    arpool_object base;
    int written[THREADS];
} note;

typedef struct {
    arpool_block base;
    note *captured;
} note_block;

static void *shared[NOTES];
static arpool_weak weak[NOTES], published;
static bool races;
static int writes;

static void note_dealloc(void *self) {
    const note *dying = self;
    __atomic_add_fetch(&writes, dying->written[0] + dying->written[1], __ATOMIC_RELAXED);
}

static note *note_new(arpool_counting counting) {
    static const arpool_class note_class = {
        .name = "note", .size = sizeof(note), .dealloc = note_dealloc};
    return arpool_new_counted(&note_class, counting);
}

static void copy_nothing(void *to, const void *from) {
    (void)to;
    (void)from;
}

static void release_captured(const void *block) {
    arpool_release(((const note_block *)block)->captured);
}

static void *block_owning(note *captured) {
    static const arpool_block_descriptor descriptor = {0, sizeof(note_block), copy_nothing,
                                                       release_captured};
    return _Block_copy(&(note_block){
        {_NSConcreteStackBlock, ARPOOL_BLOCK_HAS_HELPERS, 0, NULL, &descriptor}, captured});
}

static void make(int i) {
    int kind = i % KINDS;
    note *made = note_new(kind >= BIASED && kind <= ORPHANED ? ARPOOL_BIASED : ARPOOL_ATOMIC);
    shared[i] = objc_retain(kind == BLOCK ? block_owning(made) : (void *)made);
    if (kind == DISOWNED)
        arpool_disown(made);
    if (kind == WEAKLY_HELD)
        arpool_weak_store(&weak[i], made);
}

static void *make_orphans(void *unused) {
    for (int i = ORPHANED; i < NOTES; i += KINDS)
        make(i);
    return unused;
}

static void *write_and_let_go(void *argument) {
    size_t me = (size_t)argument;
    for (int i = 0; i < NOTES; i++) {
        ARPOOL_SCOPE;
        int kind = i % KINDS;
        note *each = kind == BLOCK ? ((note_block *)shared[i])->captured : shared[i];
        each->written[races ? 0 : me] = 1;
        arpool_autorelease(arpool_weak_load(&weak[i]));
        arpool_weak_store(&weak[i], NULL);
        if (kind == BLOCK)
            _Block_release(shared[i]);
        else if (kind == THROUGH_OBJC)
            objc_release(each);
        else
            arpool_autorelease(each);
    }
    return NULL;
}

static void *read_published(void *unused) {
    note *found;
    while (!(found = arpool_weak_load(&published)))
        sched_yield();
    found->written[1] = found->written[0];
    arpool_release(found);
    return unused;
}

static void publish_weakly(void) {
    pthread_t reader;
    pthread_create(&reader, NULL, read_published, NULL);
    note *made = note_new(ARPOOL_ATOMIC);
    made->written[0] = 1;
    arpool_weak_store(&published, made);
    pthread_join(reader, NULL);
    arpool_release(made);
    arpool_weak_store(&published, NULL);
}

int main(int count, char **words) {
    (void)words;
    races = count > 1;
    pthread_t threads[THREADS];
    pthread_create(threads, NULL, make_orphans, NULL);
    pthread_join(threads[0], NULL);
    for (int i = 0; i < NOTES; i++)
        if (i % KINDS != ORPHANED)
            make(i);
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, write_and_let_go, (void *)i);
    while (!races && __atomic_load_n(&writes, __ATOMIC_RELAXED) < THREADS * NOTES) {
        arpool_settle();
        sched_yield();
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    publish_weakly();
}
