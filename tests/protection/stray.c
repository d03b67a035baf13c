/* stray TARGET: fills a pool of many pages, makes one stray write, says "written", and carries on.
 * The value written is a live object's address, as a store through a dangling pointer often is. */
#include <arpool/arpool.h>

#include "core/pool.h"

#include <unistd.h>

enum { ENTRIES = 20000 };

static const arpool_class plain = {.name = "plain", .size = sizeof(arpool_object)};

typedef struct {
    arpool_walker walker;
    void **hot_page, **newest, **oldest;
} places;

static void note_place(arpool_walker *walker, const pool_entry *entry) {
    places *found = (places *)walker;
    if (entry->kind == ENTRY_PAGE && entry->hot)
        found->hot_page = (void **)entry->place;
    if (entry->kind == ENTRY_OBJECT) {
        found->oldest = (void **)entry->place;
        found->newest = found->newest ? found->newest : found->oldest;
    }
}

static places find_places(void) {
    places found = {.walker = {note_place}};
    ARPOOL_POOL->walk(&found.walker);
    return found;
}

static void fill(int entries) {
    for (int i = 0; i < entries; i++)
        arpool_autorelease(arpool_new(&plain));
}

int main(int argc, char **argv) {
    void *decoy = arpool_retain_by(arpool_new(&plain), 100);
    arpool_token outer = arpool_push();
    fill(ENTRIES);
    arpool_token inner = arpool_push();
    fill(1);
    places live = find_places();
    arpool_token ended = arpool_push();
    fill(1);
    void **drained = find_places().newest;
    arpool_pop(ended);

    const struct {
        const char *name;
        void *volatile *first, *volatile *last;
    } targets[] = {
        {"nothing", &decoy, &decoy},
        {"token", inner, inner},
        {"hot-page", live.newest, live.newest},
        {"cold-page", live.oldest, live.oldest},
        {"header", live.hot_page, live.hot_page},
        {"overflow", live.hot_page - 2, live.hot_page + 1},
        {"drained-slot", drained, drained},
    };
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
        if (argc == 2 && strcmp(argv[1], targets[i].name) == 0) {
            for (void *volatile *word = targets[i].first; word <= targets[i].last; word++)
                *word = decoy;
            dprintf(STDOUT_FILENO, "written\n");
        }

    fill(8);
    arpool_pop(inner);
    arpool_pop(outer);
    return 0;
}
