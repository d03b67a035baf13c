/* The library that `poolbench record` preloads. It is loaded into every process that the program
 * starts, so it links nothing but libc and finds each runtime by name. */
#pragma once

#include "harness/trace/spool.h"

#define INTERPOSED __attribute__((visibility("default")))

/* Each runtime has its own stack of pools, and so its own stream of calls in each thread. */
typedef enum { RUNTIME_OBJC, RUNTIME_GNUSTEP, RUNTIME_COUNT } runtime;

void record_call(runtime source, call_kind kind, const void *address);

/* The definition that the program would use without this library, looked up once into `cache`.
 * Stops the program if there is none, as the dynamic linker would. */
void *find_original(void *_Atomic *cache, const char *name);

#define ORIGINAL(function)                                                                         \
    ({                                                                                             \
        static void *_Atomic cache;                                                                \
        (__typeof__(function) *)find_original(&cache, #function);                                  \
    })
