// Prints what blocks do, for any runtime. C++ objects show each copy and dispose helper running.
#include BLOCK_HEADER

#include <cstdio>

namespace {

typedef int (^action)(void);

struct noisy {
    int generation = 0;
    noisy() = default;
    noisy(const noisy &from) : generation(from.generation + 1) {
        std::printf("copy %d\n", generation);
    }
    ~noisy() {
        std::printf("destroy %d\n", generation);
    }
};

void kinds() {
    int captured = 5;
    action global = ^{
      return 1;
    };
    action stack = ^{
      return captured;
    };
    action heap = Block_copy(stack);
    std::printf("same after copy: global %d, stack %d, heap %d\n", Block_copy(global) == global,
                heap == stack, Block_copy(heap) == heap);
    Block_release(global);
    Block_release(heap);
    std::printf("values %d %d\n", global(), heap());
    Block_release(heap);
}

void make_counters(action *up, action *read) {
    __block int count = 10;
    int *before = &count;
    // NOLINTNEXTLINE(bugprone-macro-repeated-side-effects): the repeat is inside __typeof__
    *up = Block_copy(^{
      return ++count;
    });
    *read = Block_copy(^{
      return count;
    });
    count += 10;
    std::printf("moved %d, counted %d\n", before != &count, (*up)());
}

void forwarding() {
    action up, read;
    make_counters(&up, &read);
    up();
    Block_release(up);
    std::printf("shared %d\n", read());
    Block_release(read);
}

action nested() {
    noisy by_value;
    __block noisy by_reference;
    action inner = ^{
      return by_value.generation * 10 + by_reference.generation;
    };
    return Block_copy(^{
      return inner();
    });
}

} // namespace

int main() {
    kinds();
    forwarding();
    action outer = nested();
    std::printf("nested %d\n", outer());
    Block_release(outer);
}
