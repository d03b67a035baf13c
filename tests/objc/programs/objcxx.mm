// Objective-C++: ARC, arpool.hpp and a C++ exception in one function.
#include "expect.h"

#include <arpool/arpool.hpp>
#include <arpool/objc.h>

#include <stdexcept>

static volatile int deaths;

static void count_death(void *) {
    deaths = deaths + 1;
}

struct holder {
    id held;
};

static __attribute__((noinline)) void fail() {
    throw std::runtime_error("no");
}

int main() {
    static const arpool_class thing = {"thing", sizeof(arpool_object), count_death};
    @autoreleasepool {
        try {
            auto kept = arpool::make<holder>(arpool_new_id(&thing));
            fail();
        } catch (const std::runtime_error &) {
            EXPECT(deaths == 1);
        }
    }
    puts(deaths == 1 ? "ok" : "not caught");
}
