/* Whether a claim comes straight from the call that a value was returned to.
 *
 * Code without ARC leaves a returned value unclaimed, and counts on the pool to keep it. A later
 * claim of the same object, by ARC code that got it from some getter, must not take that reference.
 * A function returns its value by a tail call, so that call's return address is in its caller. A
 * caller that claims has nothing there but a move and the claim.
 */
#pragma once

#include <arpool/detail/compiler.h>

#include <string.h>

ARPOOL_INLINE bool claim_follows_return(const char *returned_to, const char *claim_returns_to) {
    uintptr_t distance = (uintptr_t)claim_returns_to - (uintptr_t)returned_to;
#if defined(__x86_64__)
    /* mov %rax, %rdi; then a call of two to six bytes, which leaves no room for a second move. */
    enum { MOVE = 3 };
    return distance >= MOVE + 2 && distance <= MOVE + 6 &&
           !memcmp(returned_to, "\x48\x89\xc7", MOVE);
#elif defined(__aarch64__)
    /* The call alone, or after clang's marker, mov x29, x29. */
    enum { INSTRUCTION = 4 };
    return distance == INSTRUCTION ||
           (distance == 2 * INSTRUCTION && !memcmp(returned_to, "\xfd\x03\x1d\xaa", INSTRUCTION));
#else
    (void)distance;
    return false;
#endif
}
