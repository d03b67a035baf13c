#include "tests/pools/support/fixtures.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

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

void skip_if_sanitized(void) {
#ifdef SANITIZED
    isolated_skip();
#endif
}

typedef struct {
    size_t mapped, resident;
} memory_use;

static memory_use bytes_in_use(void) {
    size_t mapped = 0, resident = 0, page = sysconf(_SC_PAGESIZE);
    FILE *sizes = fopen("/proc/self/statm", "r");
    assert_int_equal(fscanf(sizes, "%zu %zu", &mapped, &resident), 2);
    fclose(sizes);
    return (memory_use){mapped * page, resident * page};
}

size_t resident_bytes(void) {
    return bytes_in_use().resident;
}

void limit_address_space(size_t more_bytes) {
    skip_if_sanitized();
    rlim_t limit = bytes_in_use().mapped + more_bytes;
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}), 0);
    if (mmap(NULL, 2 * more_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED)
        isolated_skip(); /* an emulator may ignore the limit */
}
