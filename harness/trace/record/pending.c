#include "harness/trace/record/pending.h"

pending_stack pending_new(void) {
    return (pending_stack){.numbers = addresses_new()};
}

void pending_free(pending_stack *self) {
    addresses_free(&self->numbers);
}

uint32_t pending_distance(const pending_stack *self, uintptr_t address) {
    uint32_t number = addresses_find(&self->numbers, address);
    return number == NO_OBJECT ? 0 : self->count - number;
}

void pending_add(pending_stack *self, uintptr_t address) {
    addresses_add(&self->numbers, address, self->count++);
}

/* From the top, where each entry is the first of its bucket. */
void pending_forget(pending_stack *self, uint32_t kept) {
    for (uint32_t number = self->count; number-- > kept;)
        addresses_remove(&self->numbers, number);
}

void pending_remove(pending_stack *self, uint32_t kept) {
    pending_forget(self, kept);
    self->count = kept;
}
