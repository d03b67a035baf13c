/* Objects of any size that are chained together, and whose every byte is checked: zero at birth,
 * and unchanged at death. */
#pragma once

#include <arpool/object.h>

typedef struct filled {
    arpool_object base;
    struct filled *next;
    uint32_t size;
    unsigned char fill, bytes[];
} filled;

static inline bool all_bytes_are(unsigned char value, const void *start, size_t size) {
    const unsigned char *bytes = start;
    return !size || (bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static inline void filled_check(void *object) {
    const filled *self = object;
    if (!all_bytes_are(self->fill, self->bytes, self->size - offsetof(filled, bytes)))
        arpool_fatal("%p was overwritten", object);
}

/* The class's dealloc is filled_check, or calls it. */
static inline filled *filled_new(const arpool_class *cls, size_t size, arpool_counting counting,
                                 filled *next) {
    filled *self = arpool_new_sized_counted(cls, size, counting);
    if (!all_bytes_are(0, &self->base + 1, size - sizeof self->base))
        arpool_fatal("%p was not zeroed", (void *)self);
    self->next = next;
    self->size = (uint32_t)size;
    self->fill = next ? next->fill % 255 + 1 : 1;
    memset(self->bytes, self->fill, size - offsetof(filled, bytes));
    return self;
}

/* Releases the chain but for one object in every `period`, or all of it for 0. Returns those that
 * are left, chained in front of `kept`. */
static inline filled *filled_thin(filled *chain, size_t period, filled *kept) {
    for (size_t i = 1; chain; i++) {
        filled *each = chain;
        chain = each->next;
        if (period && i % period == 0) {
            each->next = kept;
            kept = each;
        } else {
            arpool_release(each);
        }
    }
    return kept;
}

static inline void filled_release_all(filled *chain) {
    filled_thin(chain, 0, NULL);
}
