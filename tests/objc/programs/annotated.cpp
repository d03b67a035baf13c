// A block captures a value that poisons its unused bytes, as an annotated string does.
#include <arpool/block.h>

extern "C" void __asan_poison_memory_region(const volatile void *start, size_t size);
extern "C" void __asan_unpoison_memory_region(const volatile void *start, size_t size);

struct text {
    alignas(8) char bytes[96] = "ok";
    text() {
        __asan_poison_memory_region(bytes + 8, sizeof bytes - 8);
    }
    text(const text &) : text() {}
    ~text() {
        __asan_unpoison_memory_region(bytes + 8, sizeof bytes - 8);
    }
};

int main() {
    text captured;
    __block text shared;
    void (^copy)(void) = Block_copy(^{
      puts(shared.bytes[0] ? captured.bytes : "");
    });
    copy();
    Block_release(copy);
}
