/* Looks at memory at each autorelease, and on both sides of each pop. Figures are the largest of
 * any one thread. */
#include "harness/sample/allocator.h"
#include "harness/sample/observers.h"
#include "harness/sample/timeline.h"

typedef struct {
    size_t entries, pool_bytes, kept_bytes;
    int64_t heap_bytes;
} peaks;

typedef struct {
    void *token;
    size_t pending_before;
} open_pool;

/* A pool's functions take no context, so the pass that is running is found here. */
static struct memory_pass {
    const arpool_plugin *pool;
    peaks overall;
    timeline heap; /* of the thread with the highest peak */
    uint64_t ops, drain_deaths;
    GMutex merging;
} * current;

static _Thread_local struct {
    peaks peak;
    size_t pending;
    bool popping;
    GArray *open;
    heap_meter meter;
    int64_t heap_start;
    timeline *heap;
    uint64_t autoreleases, drain_deaths;
    const workload_task *task; /* null until it is set up, and in a thread that it started */
} mine;

static int64_t heap_now(void) {
    return mine.meter.allocated ? (int64_t)(*mine.meter.allocated - *mine.meter.freed) : 0;
}

static void *counted_push(void) {
    open_pool pool = {current->pool->push(), mine.pending};
    int64_t before = heap_now();
    if (mine.open)
        g_array_append_val(mine.open, pool);
    mine.heap_start += heap_now() - before; /* this observer's own memory */
    return pool.token;
}

static void note_heap(void) {
    int64_t bytes = heap_now() - mine.heap_start;
    mine.peak.heap_bytes = MAX(mine.peak.heap_bytes, bytes);
    if (mine.task)
        timeline_add(mine.heap, mine.autoreleases, bytes);
}

static void count_entry(void) {
    mine.pending += !mine.popping;
    mine.autoreleases++;
    note_heap();
}

static void counted_autorelease(void *object) {
    count_entry();
    current->pool->autorelease(object);
}

static void counted_defer(void *pointer, void (*cleanup)(void *)) {
    count_entry();
    current->pool->defer(pointer, cleanup);
}

static void counted_offer(void *object) {
    count_entry();
    current->pool->offer(object);
}

static bool counted_claim(void *object) {
    bool claimed = current->pool->claim(object);
    mine.pending -= claimed && !mine.popping;
    return claimed;
}

static size_t pool_bytes(void) {
    return current->pool->bytes_held ? current->pool->bytes_held() : 0;
}

/* bytes_held may walk the whole pool, so it is asked only at a new peak, unless a backlog may add
 * to it. */
static void note_peak(void) {
    note_heap();
    if (mine.pending <= mine.peak.entries && mine.peak.pool_bytes && !current->pool->catch_up)
        return;
    mine.peak.entries = MAX(mine.peak.entries, mine.pending);
    mine.peak.pool_bytes = MAX(mine.peak.pool_bytes, pool_bytes());
}

static void watched_pop(void *token) {
    bool outermost = !mine.popping;
    if (outermost)
        note_peak();
    uint64_t deaths = mine.task ? mine.task->deaths : 0;
    mine.popping = true;
    current->pool->pop(token);
    mine.popping = !outermost;
    if (outermost && mine.task && !mine.task->is_paused)
        mine.drain_deaths += mine.task->deaths - deaths;
    note_heap();
    for (guint depth = mine.open ? mine.open->len : 0; depth-- > 0;) {
        open_pool pool = g_array_index(mine.open, open_pool, depth);
        if (pool.token == token) {
            mine.pending = pool.pending_before;
            g_array_set_size(mine.open, depth);
            break;
        }
    }
}

static void start_counting(const workload_task *task) {
    mine.heap_start = heap_now();
    mine.task = task;
}

static void thread_start(void) {
    if (current->pool->thread_start)
        current->pool->thread_start();
    mine.open = g_array_new(FALSE, FALSE, sizeof(open_pool));
    mine.heap = g_new0(timeline, 1);
    mine.meter = heap_meter_of_thread();
    start_counting(NULL);
}

static void thread_end(void) {
    size_t kept = pool_bytes();
    if (current->pool->thread_end)
        current->pool->thread_end();
    g_clear_pointer(&mine.open, g_array_unref);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&current->merging);
    peaks overall = current->overall;
    if (mine.task && mine.peak.heap_bytes >= overall.heap_bytes)
        current->heap = *mine.heap;
    current->ops += mine.task ? mine.task->ops : 0;
    current->drain_deaths += mine.drain_deaths;
    mine.task = NULL;
    g_clear_pointer(&mine.heap, g_free);
    current->overall = (peaks){
        MAX(overall.entries, mine.peak.entries), MAX(overall.pool_bytes, mine.peak.pool_bytes),
        MAX(overall.kept_bytes, kept), MAX(overall.heap_bytes, mine.peak.heap_bytes)};
}

void observe_memory(team_options team, json_t *reply) {
    const arpool_plugin pool = team.task.pool;
    struct memory_pass pass = {.pool = &pool};
    current = &pass;
    arpool_plugin *called = &team.task.pool;
    called->push = counted_push;
    called->autorelease = counted_autorelease;
    called->autorelease_all = NULL; /* so that each entry is counted */
    called->pop = watched_pop;
    called->defer = pool.defer ? counted_defer : NULL;
    called->offer = pool.offer ? counted_offer : NULL;
    called->claim = pool.claim ? counted_claim : NULL;
    called->thread_start = thread_start;
    called->thread_end = thread_end;
    team.pool_use_starts = start_counting;
    pass_run(&team, (pass_options){.iterations = 1});
    current = NULL;

    peaks overall = pass.overall;
    if (pass.drain_deaths)
        reply_set(reply, "drain_deaths", (double)pass.drain_deaths / (double)pass.ops);
    reply_set(reply, "pool_peak_entries", pool.releases_at_once ? 0 : (double)overall.entries);
    if (pool.bytes_held) {
        reply_set(reply, "pool_peak_bytes", (double)overall.pool_bytes);
        reply_set(reply, "pool_kept_bytes", (double)overall.kept_bytes);
    }
    /* One thread's balance means nothing if another frees what it allocates. */
    if (!heap_meter_of_thread().allocated || team.workload->traits & WORKLOAD_SHARES_OBJECTS)
        return;
    reply_set(reply, "heap_peak_bytes", (double)overall.heap_bytes);
    g_autofree char *readings = timeline_text(&pass.heap);
    json_object_set_new(reply, "heap_timeline", json_string(readings));
}
