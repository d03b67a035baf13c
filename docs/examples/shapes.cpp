#include <arpool/arpool.hpp>

struct shape {
    virtual double area() const = 0;
};

struct square : shape {
    explicit square(double side) : side(side) {}
    ~square() {
        puts("square destroyed");
    }
    double area() const override {
        return side * side;
    }
    double side;
};

int main() {
    arpool::weak<shape> watcher;
    {
        arpool::scope pool;
        arpool::ref<shape> held = arpool::make<square>(3);
        watcher = held;
        shape *borrowed = held.autorelease(); // alive until the pool ends
        held = nullptr;
        printf("area %g\n", borrowed->area());
    }
    puts(watcher.lock() ? "still there" : "gone");
}
