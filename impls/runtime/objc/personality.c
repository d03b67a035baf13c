/* clang names a runtime's own unwinding routine in all Objective-C++ that has a destructor or a
 * catch. With no Objective-C exceptions, the C++ one does the whole job. */
#include <arpool/detail/compiler.h>

typedef int personality(int version, int actions, uint64_t kind, void *exception, void *context);

/* Weak, so that programs without C++ need no C++ library. */
ARPOOL_API personality __gxx_personality_v0 __attribute__((weak));
ARPOOL_API personality __gnustep_objcxx_personality_v0;

int __gnustep_objcxx_personality_v0(int version, int actions, uint64_t kind, void *exception,
                                    void *context) {
    enum { CONTINUE_UNWINDING = 8 };
    return __gxx_personality_v0 ? __gxx_personality_v0(version, actions, kind, exception, context)
                                : CONTINUE_UNWINDING;
}
