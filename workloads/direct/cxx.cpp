// alloc, as a C++ program writes it.
#include <arpool/arpool.hpp>

namespace {

struct fresh {
    explicit fresh(uint64_t *deaths) : deaths(deaths) {}
    ~fresh() {
        ++*deaths;
    }
    uint64_t *deaths;
};

template <arpool_counting counting> void cycles(uint64_t iterations, long size, uint64_t *deaths) {
    for (uint64_t i = 0; i < iterations; i++) {
        arpool::scope pool;
        for (long made = 0; made < size; made++)
            arpool::make_counted<fresh, counting>(deaths).autorelease();
    }
}

} // namespace

extern "C" void cxx_cycles(arpool_counting counting, uint64_t iterations, long size,
                           uint64_t *deaths) {
    (counting == ARPOOL_PLAIN    ? cycles<ARPOOL_PLAIN>
     : counting == ARPOOL_ATOMIC ? cycles<ARPOOL_ATOMIC>
                                 : cycles<ARPOOL_BIASED>)(iterations, size, deaths);
}
