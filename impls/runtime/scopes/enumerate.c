#include <arpool/detail/front.h>
#include <arpool/enumerate.h>

size_t arpool_enumerate_with(const arpool_plugin *pool, void *elements, size_t count,
                             size_t element_size, arpool_visitor *visit, void *context) {
    for (size_t index = 0; index < count; index++) {
        void *token = pool->push();
        bool go_on = visit((char *)elements + index * element_size, index, context);
        arpool_front_pop(pool, pool->pop, token);
        if (!go_on)
            return index;
    }
    return count;
}
