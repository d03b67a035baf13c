/* A compiled pool around the autorelease in mixed.c. */
#include "things.h"

void autorelease_from_c(void *object);

int main(void) {
    @autoreleasepool {
        autorelease_from_c(new_thing());
        _objc_autoreleasePoolPrint();
    }
    EXPECT(alive == 0);
}
