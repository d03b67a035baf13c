#include "tests/pools/support/fixtures.h"

size_t deaths;
char death_order[64];

static void item_dealloc(void *object) {
    item *self = object;
    __atomic_add_fetch(&deaths, 1, __ATOMIC_RELAXED);
    if (self->letter)
        death_order[strlen(death_order)] = self->letter;
    if (self->on_dealloc)
        self->on_dealloc(self);
}

item *item_new(char letter, void (*on_dealloc)(void *self)) {
    static const arpool_class item_class = {
        .name = "item", .size = sizeof(item), .dealloc = item_dealloc};
    item *self = arpool_new(&item_class);
    self->letter = letter;
    self->on_dealloc = on_dealloc;
    return self;
}

void autorelease_items(size_t count) {
    while (count--)
        arpool_autorelease(item_new(0, NULL));
}

size_t affordable(size_t count) {
    enum { FEW_PAGES = 1600 };
    return ARPOOL_POOL->typical_ns && count > FEW_PAGES ? FEW_PAGES : count;
}

const char *printed(void) {
    static char *text;
    size_t size;
    free(text);
    FILE *out = open_memstream(&text, &size);
    arpool_print(out);
    fclose(out);
    return text;
}

size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}
