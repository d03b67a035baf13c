#include "core/pool.h"

#include <pthread.h>

typedef struct {
    arpool_walker walker;
    size_t releases;
} counter;

static void count_entry(arpool_walker *walker, const pool_entry *entry) {
    ((counter *)walker)->releases += entry->releases;
}

size_t arpool_count_pending(const arpool_plugin *pool) {
    counter pending = {{count_entry}, 0};
    pool->walk(&pending.walker);
    return pending.releases;
}

static void print_object(FILE *out, const arpool_object *object) {
    const site_box *box = (const site_box *)object;
    bool has_site = arpool_class_of(object) == &site_box_class;
    if (has_site)
        object = box->object;
    if (arpool_class_of(object) == &cleanup_box_class)
        fprintf(out, "%p  cleanup", ((const cleanup_box *)object)->pointer);
    else
        fprintf(out, "%p  %s  count %zu", (void *)object, object_class_name(object),
                arpool_retain_count(object));
    if (has_site)
        fprintf(out, "  from %s", site_describe(box->site).text);
}

typedef struct {
    arpool_walker walker;
    FILE *out;
} printer;

static void print_entry(arpool_walker *walker, const pool_entry *entry) {
    FILE *out = ((printer *)walker)->out;
    fprintf(out, "[%p]  ", entry->place);
    switch (entry->kind) {
    case ENTRY_PAGE:
        fprintf(out, "PAGE%s%s%s", entry->full ? " (full)" : "", entry->hot ? " (hot)" : "",
                entry->cold ? " (cold)" : "");
        break;
    case ENTRY_BOUNDARY:
        fprintf(out, "  ---- POOL boundary, token %p", entry->value);
        break;
    case ENTRY_CLEANUP:
        fprintf(out, "  %p  cleanup", entry->value);
        break;
    case ENTRY_OBJECT:
        fputs("  ", out);
        print_object(out, entry->value);
        break;
    }
    if (entry->releases > 1)
        fprintf(out, "  (%zu releases)", entry->releases);
    fputc('\n', out);
}

void arpool_print_pool(const arpool_plugin *pool, FILE *out) {
    flockfile(out);
    fprintf(out, "%s pools of thread %#lx: %zu releases pending, newest first\n", pool->name,
            (unsigned long)pthread_self(), arpool_count_pending(pool));
    pool->walk(&(printer){{print_entry}, out}.walker);
    sites_print_summary(pool, out);
    funlockfile(out);
}
