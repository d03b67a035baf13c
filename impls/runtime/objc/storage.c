#include "runtime/objc/storage.h"

/* A captured C++ value may have poisoned its unused bytes, which AddressSanitizer's memcpy would
 * report. The block's helper then constructs that value anew. */
__attribute__((no_sanitize_address)) void storage_copy_large(void *to, const void *from,
                                                             size_t size) {
    if (!arpool_watches_deaths && !ARPOOL_SANITIZED) {
        memcpy(to, from, size);
        return;
    }
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = ((const volatile char *)from)[i];
}
