/* ThreadSanitizer cannot see the atomic instructions of a library built without it, and would
 * report races in correct programs. So the library states each ordering that they rely on.
 *
 * Inline code needs none of this, for it is compiled with the program. Nor does a sanitized build
 * of the library, where it would hide a wrong ordering from the tests.
 */
#pragma once

#include <arpool/detail/compiler.h>

#ifdef ARPOOL_STATES_ORDERING
ARPOOL_API void __tsan_release(void *key) __attribute__((weak, cold));
ARPOOL_API void __tsan_acquire(void *key) __attribute__((weak, cold));
#define ARPOOL_HAPPENS_BEFORE(key) (ARPOOL_UNLIKELY(__tsan_release) ? __tsan_release(key) : (void)0)
#define ARPOOL_HAPPENS_AFTER(key) (ARPOOL_UNLIKELY(__tsan_acquire) ? __tsan_acquire(key) : (void)0)
#else
#define ARPOOL_HAPPENS_BEFORE(key) ((void)0)
#define ARPOOL_HAPPENS_AFTER(key) ((void)0)
#endif
