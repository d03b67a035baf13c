/* cmocka tests that each run in a new process, and so start with a pool that was never used.
 * Assertions work on any thread. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <cmocka.h>

void isolated_register(const char *name, void (*body)(void), const char *message);
__attribute__((noreturn)) void isolated_skip(void);

/* Runs the function on a new thread with a 64 KiB stack, and waits for its end. */
void on_small_thread(void (*body)(void));

#ifdef __cplusplus
}
#endif

/* The test must abort, and all it printed must be one line: "arpool: ...message...". */
#define FATAL_TEST(name, message)                                                                  \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void) {                               \
        isolated_register(#name, name, message);                                                   \
    }                                                                                              \
    static void name(void)

#define TEST(name) FATAL_TEST(name, NULL)
