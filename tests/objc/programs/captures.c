/* Blocks in plain C keep objects of a marked type alive. */
#include "expect.h"

#include <arpool/block.h>

typedef arpool_object *ARPOOL_RETAINABLE object_ref;

int main(void) {
    static const arpool_class cls = {.name = "thing", .size = sizeof(arpool_object)};
    object_ref object = arpool_new(&cls);
    arpool_token pool = arpool_push();
    size_t (^count)(void) = Block_autorelease(Block_copy(^{
      return arpool_retain_count(object);
    }));
    EXPECT(count() == 2);
    arpool_pop(pool);
    EXPECT(arpool_retain_count(object) == 1);
    arpool_release(object);
    puts("ok");
}
