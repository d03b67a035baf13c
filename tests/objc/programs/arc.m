/* With ARC. Each case must leave nothing alive. */
#include "things.h"

#define KEPT __attribute__((objc_precise_lifetime))

static id global;

OUT_OF_LINE id returns_new(void) {
    return new_thing();
}

OUT_OF_LINE id returns_global(void) {
    return global;
}

OUT_OF_LINE void writes_back(__autoreleasing id *out) {
    *out = new_thing();
}

static void strong_variables(void) {
    global = new_thing();
    global = new_thing();
    EXPECT(alive == 1);
    global = NULL;
}

static void claimed_returns_skip_the_pool(void) {
    for (int i = 0; i < 1000; i++)
        global = returns_new();
    EXPECT(alive == 1);
    for (int i = 0; i < 1000; i++) {
        KEPT id again = returns_global();
        EXPECT(again == global);
    }
    EXPECT(COUNT(global) == 1);
    global = NULL;
    (void)returns_new();
    EXPECT(alive == 0);
}

static void out_parameters_use_the_pool(void) {
    writes_back(&(__autoreleasing id){NULL});
    EXPECT(alive == 1);
}

typedef struct {
    __weak id object;
} weak_holder;

OUT_OF_LINE weak_holder passes_on(weak_holder holder) {
    return holder;
}

static void weak_variables(void) {
    global = new_thing();
    __weak id first = global;
    __weak id second = first;
    weak_holder holder = passes_on((weak_holder){global});
    EXPECT(second == global && holder.object == global);
    global = NULL;
    EXPECT(alive == 0 && !first && !second && !holder.object);
}

OUT_OF_LINE action capturing(id object) {
    return ^{
      return object != NULL;
    };
}

static void blocks_keep_their_captures(void) {
    KEPT action block = capturing(new_thing());
    KEPT id as_object = block;
    block = NULL;
    EXPECT(alive == 1 && ((action)as_object)());
    as_object = NULL;
    EXPECT(alive == 0);
}

static void block_variables_move_with_their_objects(void) {
    __block id strong = new_thing();
    __block __weak id weak = strong;
    global = ^{
      int was_there = weak != NULL;
      strong = NULL;
      return was_there;
    };
    EXPECT(weak == strong && ((action)global)());
    EXPECT(alive == 0 && !strong && !weak);
    global = NULL;
}

OUT_OF_LINE int calls_weakly(__unsafe_unretained action block) {
    __weak action weak = block;
    action strong = weak;
    return strong();
}

static void weak_references_to_blocks(void) {
    global = capturing(new_thing());
    __weak action weak = global;
    EXPECT(weak == global && calls_weakly(global) == 1);
    global = NULL;
    EXPECT(!weak && alive == 0);

    int captured = 3;
    EXPECT(calls_weakly(^{
             return 2;
           }) == 2);
    EXPECT(calls_weakly(^{
             return captured;
           }) == 3);
}

static void cycle_leaks(void) {
    thing *leaked;
    @autoreleasepool {
        id object = new_thing();
        leaked = THING(object);
        leaked->held = capturing(object);
    }
    EXPECT(alive == 1);
    leaked->held = NULL;
}

static void weak_capture_breaks_the_cycle(void) {
    KEPT id object = new_thing();
    __weak id weak = object;
    THING(object)->held = ^{
      return weak != NULL;
    };
    KEPT action outlives = THING(object)->held;
    EXPECT(outlives());
    object = NULL;
    EXPECT(alive == 0 && !outlives());
}

int main(void) {
    void (*cases[])(void) = {strong_variables,
                             claimed_returns_skip_the_pool,
                             out_parameters_use_the_pool,
                             weak_variables,
                             blocks_keep_their_captures,
                             block_variables_move_with_their_objects,
                             weak_references_to_blocks,
                             cycle_leaks,
                             weak_capture_breaks_the_cycle};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        @autoreleasepool {
            cases[i]();
        }
        EXPECT(alive == 0);
    }
    puts("ok");
}
