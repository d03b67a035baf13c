/* The GNU extensions that arpool uses, by name. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if UINTPTR_MAX != UINT64_MAX
#error "arpool needs 64-bit pointers"
#endif

#define ARPOOL_INLINE static inline __attribute__((always_inline, unused))
/* For a function that may be passed as a callback. At -O1 and -Og, gcc refuses to compile a call
 * through a pointer to an ARPOOL_INLINE one. Where speed matters, a macro takes the direct calls.
 */
#define ARPOOL_CALLBACK static inline __attribute__((unused))
#define ARPOOL_COLD __attribute__((cold))
#define ARPOOL_NORETURN __attribute__((noreturn, cold))
#define ARPOOL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define ARPOOL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define ARPOOL_SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ||                         \
    __has_feature(memory_sanitizer)
#define ARPOOL_SANITIZED 1
#endif
#endif
#ifndef ARPOOL_SANITIZED
#define ARPOOL_SANITIZED 0
#endif

#ifdef __cplusplus
#define ARPOOL_API extern "C" __attribute__((visibility("default")))
#else
#define ARPOOL_API extern __attribute__((visibility("default")))
#endif

/* Ends the declaration of a field that an initializer may leave out. */
#if defined(__cplusplus) && __cplusplus >= 201402
#define ARPOOL_OPTIONAL = 0
#else
#define ARPOOL_OPTIONAL
#endif

#define ARPOOL_JOIN_(a, b) a##b
#define ARPOOL_JOIN(a, b) ARPOOL_JOIN_(a, b)
#define ARPOOL_TEXT_(a) #a
#define ARPOOL_TEXT(a) ARPOOL_TEXT_(a)

/* Prints "arpool: ..." on standard error and aborts. */
ARPOOL_API ARPOOL_NORETURN void arpool_fatal(const char *format, ...)
    __attribute__((format(printf, 1, 2)));
