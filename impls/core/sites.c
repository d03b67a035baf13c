/* ARPOOL_DEBUG=sites: who filled this pool, and who autoreleased this over-released object. */
#include "core/pool.h"

code_name site_describe(arpool_site site) {
    if (!site.line)
        return symbols_name_call(site.function);
    code_name name;
    snprintf(name.text, sizeof name.text, "%s at %s", (const char *)site.function, site.line);
    return name;
}

size_t site_counts_add(site_counts *counts, arpool_site site, size_t count) {
    for (struct site_count *each = counts->sites; each != counts->sites + counts->length; each++)
        if (each->site.function == site.function && each->site.line == site.line)
            return each->count += count;
    counts->sites =
        allocated(reallocarray(counts->sites, counts->length + 1, sizeof *counts->sites),
                  "the list of call sites");
    counts->sites[counts->length++] = (struct site_count){site, count};
    return count;
}

/* The entry that a pop is releasing. If it is one too many, it is a suspect like those pending. */
static ARPOOL_THREAD_LOCAL const site_box *draining;

/* Not inline: the release in between may move a fiber to another thread. */
static __attribute__((noinline)) void set_draining(const site_box *box) {
    draining = box;
}

static ARPOOL_NORETURN void report_over_release(const site_box *newest) {
    const arpool_object *object = newest->object;
    site_counts pending = {0};
    for (const site_box *box = newest; box; box = box->older)
        site_counts_add(&pending, box->site, 1);

    flockfile(stderr);
    fprintf(stderr,
            "arpool: over-release: the count of %s %p reached zero while it is still pending in a "
            "pool.\n",
            object_class_name(object), (void *)object);
    for (const struct site_count *each = pending.sites; pending.length--; each++)
        fprintf(stderr, "  autoreleased by %s (%zu pending)\n", site_describe(each->site).text,
                each->count);
    if (draining && draining->object == object)
        fprintf(stderr, "  autoreleased by %s (being popped)\n",
                site_describe(draining->site).text);
    fputs("The last release came from:\n", stderr);
    call_stack_print_current();
    abort();
}

void sites_stop_if_pending(const arpool_object *object) {
    uintptr_t isa = object_isa(object);
    debug_lock();
    if ((isa & ARPOOL_ISA_SIDE_RECORD) && ((side_record *)isa_target(isa))->debug)
        report_over_release(((side_record *)isa_target(isa))->debug);
    debug_unlock();
    set_draining(NULL); /* the dealloc may never return */
}

static void release_boxed(void *self) {
    site_box *box = self;
    if (!box->object)
        return;
    side_record *record = side_record_of(box->object);
    debug_lock();
    if (box->older)
        box->older->newer = box->newer;
    if (box->newer)
        box->newer->older = box->older;
    else
        record->debug = box->older;
    debug_unlock();
    set_draining(box);
    arpool_release(box->object);
    set_draining(NULL);
}

const arpool_class site_box_class = {
    .name = "site", .size = sizeof(site_box), .dealloc = release_boxed};

site_box *site_box_new(arpool_object *object, arpool_site site) {
    site_box *box = arpool_new_counted(&site_box_class, ARPOOL_PLAIN);
    box->object = object;
    box->site = site;

    side_record *record = side_record_of(object);
    debug_lock();
    box->older = record->debug;
    if (box->older)
        box->older->newer = box;
    record->debug = box;
    debug_unlock();
    return box;
}

void sites_note_push(const arpool_plugin *pool, arpool_site site) {
    if (!(debug_modes & DEBUG_SITES))
        return;
    site_box *box = arpool_new_counted(&site_box_class, ARPOOL_PLAIN);
    box->site = site;
    pool->autorelease(box);
}

const site_box *site_box_in(const pool_entry *entry) {
    bool is_box = (debug_modes & DEBUG_SITES) && entry->kind == ENTRY_OBJECT &&
                  object_class(entry->value) == &site_box_class;
    return is_box ? entry->value : NULL;
}

typedef struct {
    arpool_walker walker;
    site_counts counts;
} site_counter;

static void count_site(arpool_walker *walker, const pool_entry *entry) {
    const site_box *box = site_box_in(entry);
    if (box && box->object)
        site_counts_add(&((site_counter *)walker)->counts, box->site, 1);
}

static int most_first(const void *a, const void *b) {
    const struct site_count *first = a, *second = b;
    return (first->count < second->count) - (first->count > second->count);
}

void sites_print_summary(const arpool_plugin *pool, FILE *out) {
    if (!(debug_modes & DEBUG_SITES))
        return;
    site_counter counter = {.walker = {count_site}};
    pool->walk(&counter.walker);
    site_counts counts = counter.counts;
    if (!counts.length)
        return;
    qsort(counts.sites, counts.length, sizeof *counts.sites, most_first);
    fputs("pending entries by call site:\n", out);
    for (size_t i = 0; i < counts.length; i++)
        fprintf(out, "%10zu  %s\n", counts.sites[i].count,
                site_describe(counts.sites[i].site).text);
    free(counts.sites);
}
