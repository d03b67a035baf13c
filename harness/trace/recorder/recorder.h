/* The library that `poolbench record` preloads. It is loaded into every process that the program
 * starts, so it links nothing but libc and finds each runtime by name. */
#pragma once

#include "harness/trace/record/spool.h"

#include <stdbool.h>

#define INTERPOSED __attribute__((visibility("default")))

/* Each runtime has its own stack of pools, and so its own stream of calls in each thread. */
typedef enum { RUNTIME_OBJC, RUNTIME_GNUSTEP, RUNTIME_COUNT } runtime;

void record_sized_call(runtime source, call_kind kind, const void *address, uint32_t size);

static inline void record_call(runtime source, call_kind kind, const void *address) {
    record_sized_call(source, kind, address, 0);
}

/* Null if poolbench is not there. */
spool_header *attached_spool(void);

/* A ring for this process, or null. Unmap it to give it up. */
spool_ring *claim_ring(const char *runtime_library, const char *allocator_library);

/* Whether poolbench has stopped listening, or was killed. */
bool spool_is_closed(void);

void note_obstacle(obstacle which, const char *program);
bool is_another_user(void);

/* The definition that the program would use without this library. Stops the program if there is
 * none, as the dynamic linker would. */
void *find_original(const char *name);

/* The file name of the library that has it, or empty text. */
const char *library_of(const char *name);

/* Looks it up once. */
#define ORIGINAL(function)                                                                         \
    ({                                                                                             \
        static void *_Atomic cache;                                                                \
        if (!cache)                                                                                \
            cache = find_original(#function);                                                      \
        (__typeof__(function) *)(void *)cache;                                                     \
    })
