#include "../talloc.c"

#include "compare.h"

static int release_directly(void **entry) {
    arpool_release(*entry);
    return 0;
}

static void cycle_directly(size_t entries) {
    void *context = talloc_new(top);
    for (size_t i = 0; i < entries; i++) {
        void **entry = talloc(context, void *);
        *entry = objects[i];
        talloc_set_destructor(entry, release_directly);
    }
    talloc_free(context);
}
