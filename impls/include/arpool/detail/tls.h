/* Thread-local state that stays right when a fiber moves to another thread.
 *
 * Compilers assume that a function ends on the thread that it began on, and keep a thread-local
 * variable's address across calls. So inline code, and whatever runs a dealloc, reaches its state
 * through ARPOOL_TLS(variable), and renews that pointer with ARPOOL_TLS_AGAIN after each call into
 * user code.
 */
#pragma once

#include <arpool/detail/compiler.h>

#include <stdlib.h> /* for __GLIBC__ */

/* musl cannot dlopen a library whose variables lie at a fixed offset from the thread pointer. */
#if defined(__GLIBC__) || !defined(__PIC__) || defined(__PIE__)
#define ARPOOL_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
#if defined(__x86_64__)
#define ARPOOL_GET_THREAD_POINTER "mov {%%fs:0, %0|%0, qword ptr fs:[0]}"
#define ARPOOL_GET_OFFSET(name) "mov {" #name "@gottpoff(%%rip), %0|%0, [rip + " #name "@gottpoff]}"
#elif defined(__aarch64__)
#define ARPOOL_GET_THREAD_POINTER "mrs %0, tpidr_el0"
#define ARPOOL_GET_OFFSET(name)                                                                    \
    "adrp %0, :gottprel:" #name "\nldr %0, [%0, :gottprel_lo12:" #name "]"
#endif
#else
#define ARPOOL_THREAD_LOCAL __thread
#endif

/* The offset is the same on every thread, so only the thread pointer is read afresh. Without one,
 * it takes a call that the compiler cannot see through. */
#ifdef ARPOOL_GET_OFFSET
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name */
#define ARPOOL_DEFINE_ADDRESS(type, name)                                                          \
    ARPOOL_INLINE uintptr_t name##_offset(void) {                                                  \
        uintptr_t offset;                                                                          \
        __asm__(ARPOOL_GET_OFFSET(name) : "=r"(offset));                                           \
        return offset;                                                                             \
    }                                                                                              \
    ARPOOL_INLINE type *name##_address(void) {                                                     \
        char *thread;                                                                              \
        __asm__ volatile(ARPOOL_GET_THREAD_POINTER : "=r"(thread));                                \
        return (type *)(void *)(thread + name##_offset());                                         \
    }
#else
#define ARPOOL_DEFINE_ADDRESS(type, name)                                                          \
    static __attribute__((noinline, unused)) type *name##_address(void) {                          \
        type *address = &name;                                                                     \
        __asm__ volatile("" : "+r"(address));                                                      \
        return address;                                                                            \
    }
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

/* An x86-64 instruction can add the thread pointer itself, which makes all of this free. gcc has
 * such pointers only in GNU C, and sanitizers mistake them for addresses. */
#if defined(ARPOOL_GET_OFFSET) && defined(__SEG_FS) && !ARPOOL_SANITIZED &&                        \
    (defined(__clang__) || !(defined(__cplusplus) || defined(__STRICT_ANSI__)))
#define ARPOOL_TLS_SPACE __seg_fs
#define ARPOOL_TLS(name) ((ARPOOL_TLS_SPACE __typeof__(name) *)ARPOOL_JOIN(name, _offset)())
#define ARPOOL_TLS_AGAIN(name, pointer) (pointer)
/* Before a branch that leads to ARPOOL_TLS. gcc then finds the offset once, outside a loop. */
#define ARPOOL_TLS_PREPARE(name) __asm__ volatile("" : : "r"(ARPOOL_JOIN(name, _offset)()))
#else
#define ARPOOL_TLS_SPACE
#define ARPOOL_TLS_AGAIN(name, pointer) ((void)(pointer), ARPOOL_TLS(name))
#define ARPOOL_TLS_PREPARE(name) ((void)0)
#define ARPOOL_TLS(name) ARPOOL_TLS_ADDRESS(name)
#endif

/* An ordinary pointer, to pass to a function that runs no user code. */
#define ARPOOL_TLS_ADDRESS(name) ARPOOL_JOIN(name, _address)()

#define ARPOOL_DECLARE_TLS(type, name)                                                             \
    ARPOOL_API ARPOOL_THREAD_LOCAL type name;                                                      \
    ARPOOL_DEFINE_ADDRESS(type, name)                                                              \
    ARPOOL_API ARPOOL_THREAD_LOCAL type name
