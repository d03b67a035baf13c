#include <arpool/arpool.h>

void autorelease_from_c(void *object) {
    arpool_autorelease(object);
}
