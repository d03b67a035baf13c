/* libuv runs its prepare handles just before it sleeps, so one of those ends each turn.
 *
 * Its functions cannot give that handle two things it needs. It must run after the program's own
 * prepare handles, whenever they were started. And the program must not notice it: uv_walk would
 * find it, and closing it would take one more turn of the loop. So it is moved in libuv's lists
 * directly. They are rings of two pointers, in structs whose layout is fixed throughout libuv 1.
 */
#include "runtime/scopes/turn.h"

#include <arpool/uv.h>

typedef struct __attribute__((may_alias)) ring_link {
    struct ring_link *next, *previous;
} ring_link;

_Static_assert(UV_VERSION_MAJOR == 1 && sizeof(((uv_prepare_t *)0)->queue) == sizeof(ring_link),
               "libuv's lists have changed");

static void ring_remove(ring_link *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
}

static void ring_move_to_end(ring_link *ring, ring_link *link) {
    ring_remove(link);
    *link = (ring_link){ring, ring->previous};
    ring->previous->next = link;
    ring->previous = link;
}

typedef struct {
    uv_prepare_t before_sleep;
    uv_check_t after_poll;
    turn current;
    bool stopped;
} observer;

/* uv_backend_timeout is also 0 while new watchers wait to be registered. */
static bool may_sleep(const uv_loop_t *loop) {
    const ring_link *new_watchers = (const ring_link *)&loop->watcher_queue;
    return uv_backend_timeout(loop) != 0 || new_watchers->next != new_watchers;
}

static void before_sleep(uv_prepare_t *handle) {
    observer *self = handle->data;
    const arpool_plugin *pool = self->current.pool;
    uv_unref((uv_handle_t *)handle);
    turn_end(self->current);
    if (ARPOOL_THREAD->owner && may_sleep(handle->loop))
        prepare_to_sleep(pool);
    self->current = turn_begin(pool);
    uv_update_time(handle->loop); /* or the sleep would be longer by all that the drain took */
}

/* When a loop runs out of work, uv_run forgets that it was also told to stop. So note that here.
 * If callbacks may still follow, hold the loop open: then only uv_stop can end this iteration. */
static void after_poll(uv_check_t *handle) {
    enum { TIMERS_RUN_LAST = 0x012d00 }; /* since libuv 1.45 */
    observer *self = handle->data;
    uv_loop_t *loop = handle->loop;
    self->stopped = loop->stop_flag;
    if (loop->closing_handles || (uv_version() >= TIMERS_RUN_LAST && uv_loop_alive(loop)))
        uv_ref((uv_handle_t *)&self->before_sleep);
}

/* Handles started later go to the front, so ours stay last. */
static void hide_at_end(uv_handle_t *handle, void *ring, void *link) {
    uv_unref(handle);
    ring_remove((ring_link *)&handle->handle_queue);
    ring_move_to_end(ring, link);
}

static void observe(observer *self, uv_loop_t *loop) {
    self->before_sleep.data = self->after_poll.data = self;
    uv_prepare_init(loop, &self->before_sleep);
    uv_prepare_start(&self->before_sleep, before_sleep);
    hide_at_end((uv_handle_t *)&self->before_sleep, &loop->prepare_handles,
                &self->before_sleep.queue);
    uv_check_init(loop, &self->after_poll);
    uv_check_start(&self->after_poll, after_poll);
    hide_at_end((uv_handle_t *)&self->after_poll, &loop->check_handles, &self->after_poll.queue);
}

int arpool_uv_run_with(const arpool_plugin *pool, uv_loop_t *loop, uv_run_mode mode) {
    observer self;
    observe(&self, loop);
    /* The last drain can bring the loop back to life, as when a dealloc closes a handle. */
    do {
        self.stopped = loop->stop_flag;
        self.current = turn_begin(pool);
        if (uv_run(loop, mode))
            self.stopped = true;
        uv_unref((uv_handle_t *)&self.before_sleep);
        turn_end(self.current);
    } while (mode == UV_RUN_DEFAULT && !self.stopped && uv_loop_alive(loop));
    uv_prepare_stop(&self.before_sleep);
    uv_check_stop(&self.after_poll);
    return uv_loop_alive(loop);
}
