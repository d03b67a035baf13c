#include "core/pool.h"

#include <pthread.h>

typedef struct {
    arpool_walker walker;
    size_t releases;
} counter;

static void count_entry(arpool_walker *walker, const pool_entry *entry) {
    const site_box *box = site_box_in(entry);
    if (!box || box->object)
        ((counter *)walker)->releases += entry->releases;
}

size_t arpool_count_pending(const arpool_plugin *pool) {
    counter pending = {{count_entry}, 0};
    pool->walk(&pending.walker);
    return pending.releases;
}

typedef struct {
    arpool_walker walker;
    FILE *out;
    const site_box *pushed; /* of the boundary that comes next */
    void (*named)(void *);  /* the latest cleanup, for naming one reads a whole symbol table */
    code_name name;
} printer;

static void print_cleanup(printer *self, const void *pointer, void (*cleanup)(void *)) {
    if (!cleanup || cleanup != self->named)
        self->name = symbols_name_function((const void *)cleanup);
    self->named = cleanup;
    fprintf(self->out, "  %p  cleanup %s", pointer, self->name.text);
}

static void print_object(printer *self, const arpool_object *object) {
    FILE *out = self->out;
    const cleanup_box *box = (const cleanup_box *)object;
    if (arpool_refs(object) & ARPOOL_REFS_DEAD)
        fprintf(out, "  %p  %s  DEAD", (void *)object, zombie_class_name(object));
    else if (object_class(object) == &cleanup_box_class)
        print_cleanup(self, box->pointer, box->cleanup);
    else
        fprintf(out, "  %p  %s  count %zu", (void *)object, object_class_name(object),
                arpool_retain_count(object));
}

static void print_entry(arpool_walker *walker, const pool_entry *entry) {
    printer *self = (printer *)walker;
    FILE *out = self->out;
    const site_box *box = site_box_in(entry);
    if (box && !box->object) {
        self->pushed = box;
        return;
    }
    fprintf(out, "[%p]  ", entry->place);
    switch (entry->kind) {
    case ENTRY_PAGE:
        fprintf(out, "PAGE%s%s%s", entry->full ? " (full)" : "", entry->hot ? " (hot)" : "",
                entry->cold ? " (cold)" : "");
        break;
    case ENTRY_BOUNDARY:
        fprintf(out, "  ---- POOL boundary, token %p", entry->value);
        if (self->pushed)
            fprintf(out, ", pushed by %s", site_describe(self->pushed->site).text);
        self->pushed = NULL;
        break;
    case ENTRY_CLEANUP:
        print_cleanup(self, entry->value, entry->cleanup);
        break;
    case ENTRY_OBJECT:
        print_object(self, box ? box->object : entry->value);
        if (box)
            fprintf(out, "  from %s", site_describe(box->site).text);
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
    pool->walk(&(printer){{print_entry}, .out = out}.walker);
    sites_print_summary(pool, out);
    funlockfile(out);
}
