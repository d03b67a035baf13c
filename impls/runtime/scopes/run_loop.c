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
    uv_prepare_t handle;
    const arpool_plugin *pool;
    void *token;
} observer;

static void before_sleep(uv_prepare_t *handle) {
    observer *self = (observer *)handle;
    end_turn(self->pool, self->token);
    self->token = self->pool->push();
}

/* Handles started later go to the front, so ours stays last. */
static void observe(observer *self, uv_loop_t *loop) {
    uv_prepare_init(loop, &self->handle);
    uv_prepare_start(&self->handle, before_sleep);
    uv_unref((uv_handle_t *)&self->handle);
    ring_remove((ring_link *)&self->handle.handle_queue);
    ring_move_to_end((ring_link *)&loop->prepare_handles, (ring_link *)&self->handle.queue);
}

int arpool_uv_run_with(const arpool_plugin *pool, uv_loop_t *loop, uv_run_mode mode) {
    observer self = {.pool = pool};
    observe(&self, loop);
    bool ran_out;
    /* The last drain can bring the loop back to life, as when a dealloc closes a handle. */
    do {
        self.token = pool->push();
        ran_out = !uv_run(loop, mode);
        end_turn(pool, self.token);
    } while (mode == UV_RUN_DEFAULT && ran_out && uv_loop_alive(loop));
    uv_prepare_stop(&self.handle);
    return uv_loop_alive(loop);
}
