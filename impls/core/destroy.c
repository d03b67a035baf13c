/* Every end of an object but the common one, and the limit on nested deallocs.
 *
 * The first FAST_LEVELS of nesting only count down. The next SLOW_LEVELS come through here, and the
 * last of them does not recurse: what its dealloc releases waits on a list, and is destroyed when
 * that dealloc returns. Deallocs still start in the order that recursion gives, and an object's
 * memory outlasts the deallocs of all that it released, which may point back at it.
 */
#include "core/destroy.h"

#include "core/pool.h"

enum { FAST_LEVELS = 24, SLOW_LEVELS = 36, KEPT_CAPACITY = 256 };

typedef struct {
    arpool_object *object;
    bool dealloc_ran;
} dying_object;

typedef struct {
    dying_object *items;
    size_t length, capacity;
} dying_list;

/* One for each stack of pools that needs it. */
typedef struct arpool_destruction {
    int slow_levels;        /* running now, or left by a jump */
    uintptr_t frame;        /* of the innermost of those */
    uintptr_t widest_level; /* the most stack that one of them took */
    dying_list waiting, freed_later;
} destruction;

static void append(dying_list *list, dying_object item) {
    if (list->length == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 16;
        list->items = allocated(reallocarray(list->items, list->capacity, sizeof item),
                                "the objects that wait to be destroyed");
    }
    list->items[list->length++] = item;
}

static void reverse_from(dying_list *list, size_t first) {
    for (size_t last = list->length - 1; first < last; first++, last--) {
        dying_object item = list->items[first];
        list->items[first] = list->items[last];
        list->items[last] = item;
    }
}

static destruction *current_destruction(void) {
    if (!ARPOOL_THREAD->destruction) {
        ARPOOL_THREAD->destruction = allocated(calloc(1, sizeof(destruction)), "a deep release");
        arpool_end_stack_at_thread_exit();
    }
    return ARPOOL_THREAD->destruction;
}

int destruction_fast_levels(void) {
    return arpool_watches_deaths ? 0 : FAST_LEVELS;
}

size_t destruction_count_freed_later(void) {
    const destruction *state = ARPOOL_THREAD->destruction;
    return state ? state->freed_later.length : 0;
}

/* If the gate has opened (see front.c), a pool may hold any object that was dying. So this one's
 * memory is kept, and the gate is left open for the deallocs around the batch to see. */
bool arpool_batch_reset_gate(arpool_batch *batch, arpool_object *object) {
    bool has_opened = ARPOOL_THREAD->gate == ARPOOL_GATE_OPEN;
    ARPOOL_THREAD->gate = ARPOOL_GATE_IN_DEALLOC;
    if (ARPOOL_LIKELY(!has_opened))
        return true;
    batch->outer_gate = ARPOOL_GATE_OPEN;
    append(&current_destruction()->freed_later, (dying_object){object, true});
    return false;
}

ARPOOL_INLINE void free_object(arpool_object *object) {
    if (object->isa & ARPOOL_ISA_SIDE_RECORD)
        side_record_unref(isa_target(object->isa), 1);
    else
        arpool_free_memory(object, object->isa);
}

static void free_dying(arpool_object *object) {
    if (!arpool_watches_deaths || !zombie_keep(object))
        free_object(object);
}

static void run_dealloc(destruction *state, arpool_object *object) {
    size_t first_released = state->waiting.length;
    if (arpool_run_dealloc(object, object_class(object)->dealloc)) {
        if (state->waiting.length <= first_released)
            free_dying(object);
        else
            append(&state->waiting, (dying_object){object, true});
    }
    if (state->waiting.length > first_released)
        reverse_from(&state->waiting, first_released);
}

void destruction_finish_waiting(destruction *state) {
    if (!state)
        return;
    while (state->waiting.length) {
        dying_object next = state->waiting.items[--state->waiting.length];
        if (next.dealloc_ran)
            free_dying(next.object);
        else
            run_dealloc(state, next.object);
    }
    if (state->waiting.capacity > KEPT_CAPACITY) {
        free(state->waiting.items);
        state->waiting = (dying_list){0};
    }
}

void destruction_free(destruction *state) {
    if (!state)
        return;
    while (state->freed_later.length)
        free_dying(state->freed_later.items[--state->freed_later.length].object);
    free(state->freed_later.items);
    free(state->waiting.items);
    free(state);
}

/* A box is an entry of a pool. Its pop must run it, for a cleanup may be given a local variable. */
static void destroy_box(arpool_object *box) {
    object_class(box)->dealloc(box);
    free_object(box);
}

/* A jump out of a dealloc leaves the levels used up, and nothing but the call stack shows it: a
 * nested release lies beneath the last level, about as far as each does beneath the one before.
 * A wrong no only allows more depth, and cannot recur unless frames keep doubling. */
static bool seems_nested(destruction *state, uintptr_t frame) {
    if (frame >= state->frame) {
        state->widest_level = 0;
        return false;
    }
    uintptr_t width = state->frame - frame, widest = state->widest_level;
    state->widest_level = width > widest ? width : widest;
    return state->slow_levels < SLOW_LEVELS || width <= 2 * widest;
}

static __attribute__((noinline)) void destroy_at_slow_level(arpool_object *object) {
    require_not_dead(object, "released");
    const arpool_class *cls = object_class(object);
    if (cls == &cleanup_box_class || cls == &site_box_class) {
        destroy_box(object);
        return;
    }
    if (debug_modes & DEBUG_SITES)
        sites_stop_if_pending(object);
    if (debug_modes & DEBUG_ZOMBIES)
        zombie_record_death(object);
    arpool_mark_dying(object);

    destruction *state = current_destruction();
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (state->slow_levels && !seems_nested(state, frame)) {
        state->slow_levels = 0;
        ARPOOL_THREAD->fast_levels = destruction_fast_levels();
    }
    if (state->slow_levels == SLOW_LEVELS) {
        append(&state->waiting, (dying_object){object, false});
        return;
    }
    int outer_levels = state->slow_levels++;
    uintptr_t outer_frame = state->frame;
    state->frame = frame;
    run_dealloc(state, object);
    destruction_finish_waiting(state);
    state->slow_levels = outer_levels;
    state->frame = outer_frame;
}

__attribute__((noinline)) void arpool_destroy_slow(arpool_object *object) {
    ARPOOL_HAPPENS_AFTER(&object->refs); /* for every way that a biased count ends */
    if (ARPOOL_UNLIKELY(ARPOOL_THREAD->fast_levels <= 0)) {
        if (ARPOOL_THREAD->fast_levels == ARPOOL_LEVELS_NOT_SET)
            ARPOOL_THREAD->fast_levels = destruction_fast_levels();
        if (ARPOOL_THREAD->fast_levels <= 0) {
            destroy_at_slow_level(object);
            return;
        }
    }
    arpool_mark_dying(object);
    if (arpool_run_dealloc(object, object_class(object)->dealloc))
        free_object(object);
}

void arpool_batch_destroy_slow(arpool_batch *batch, arpool_object *object) {
    arpool_batch_end(batch);
    arpool_destroy_slow(object);
    *batch = arpool_batch_begin();
}

void arpool_destroy(arpool_object *object) {
    arpool_destroy_inline(object);
}
