#include "harness/trace/record/pending.h"

#include <glib.h>

static uint32_t *bucket(const pending_stack *self, uintptr_t address) {
    uint32_t hash = address * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    return &self->buckets[hash & (self->capacity - 1)];
}

static void link_entry(pending_stack *self, uint32_t number) {
    pending_entry *entry = &self->entries[number];
    if (!entry->address)
        return;
    entry->below = *bucket(self, entry->address);
    *bucket(self, entry->address) = number;
}

static void resize(pending_stack *self, uint32_t capacity) {
    self->capacity = capacity;
    self->entries = g_renew(pending_entry, self->entries, capacity);
    g_free(self->buckets);
    self->buckets = g_new0(uint32_t, capacity);
    for (uint32_t number = 1; number <= self->count; number++)
        link_entry(self, number);
}

pending_stack pending_new(void) {
    pending_stack self = {0};
    resize(&self, 4);
    return self;
}

void pending_free(pending_stack *self) {
    g_free(self->entries);
    g_free(self->buckets);
}

uint32_t pending_distance(const pending_stack *self, uintptr_t address) {
    uint32_t number = *bucket(self, address);
    while (number && self->entries[number].address != address)
        number = self->entries[number].below;
    return number ? self->count + 1 - number : 0;
}

void pending_add(pending_stack *self, uintptr_t address) {
    if (self->count + 1 == self->capacity)
        resize(self, 2 * self->capacity);
    self->entries[++self->count].address = address;
    link_entry(self, self->count);
}

void pending_forget(pending_stack *self, uint32_t kept) {
    for (uint32_t number = self->count; number > kept; number--) {
        pending_entry *entry = &self->entries[number];
        if (entry->address)
            *bucket(self, entry->address) = entry->below;
        entry->address = 0;
    }
}

void pending_remove(pending_stack *self, uint32_t kept) {
    pending_forget(self, kept);
    self->count = kept;
}
