#include "harness/trace/record/addresses.h"

#include <glib.h>

/* Neighbours in the program's heap stay neighbours here, and so share cache lines. */
static uint32_t *bucket(const address_map *self, uintptr_t address) {
    uint64_t region = (address >> 12) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    return &self->buckets[(region + (address >> 5)) & (self->bucket_count - 1)];
}

static void link_entry(address_map *self, uint32_t number) {
    address_entry *entry = &self->entries.items[number];
    if (!entry->address)
        return;
    entry->next = *bucket(self, entry->address);
    *bucket(self, entry->address) = number;
}

static void resize(address_map *self, size_t bucket_count) {
    self->bucket_count = bucket_count;
    g_free(self->buckets);
    self->buckets = g_new(uint32_t, bucket_count);
    memset(self->buckets, 0xff, bucket_count * sizeof *self->buckets);
    for (uint32_t number = 0; number < self->entries.count; number++)
        link_entry(self, number);
}

address_map addresses_new(void) {
    address_map self = {0};
    resize(&self, 4); /* each recorded thread has one */
    return self;
}

void addresses_free(address_map *self) {
    free(self->entries.items);
    g_free(self->buckets);
}

uint32_t addresses_find(const address_map *self, uintptr_t address) {
    uint32_t number = *bucket(self, address);
    while (number != NO_OBJECT && self->entries.items[number].address != address)
        number = self->entries.items[number].next;
    return number;
}

void addresses_add(address_map *self, uintptr_t address, uint32_t number) {
    if (number == self->entries.count)
        ARRAY_ADD(self->entries, (address_entry){0});
    if (2 * self->entries.count > self->bucket_count)
        resize(self, 4 * self->bucket_count);
    self->entries.items[number].address = address;
    link_entry(self, number);
}

void addresses_remove(address_map *self, uint32_t number) {
    address_entry *entry = &self->entries.items[number];
    if (!entry->address)
        return;
    uint32_t *link = bucket(self, entry->address);
    while (*link != number)
        link = &self->entries.items[*link].next;
    *link = entry->next;
    entry->address = 0;
}
