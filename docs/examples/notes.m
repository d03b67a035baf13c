/* ARC, a block and a weak reference, with no classes. */
#include <arpool/objc.h>

#include <stdio.h>

static void note_dealloc(void *self) {
    (void)self;
    puts("note freed");
}

static const arpool_class note_class = {
    .name = "note", .size = sizeof(arpool_object), .dealloc = note_dealloc};

int main(void) {
    __weak id watcher;
    @autoreleasepool {
        id note = arpool_new_id(&note_class);
        watcher = note;
        void (^report)(void) = ^{
          puts(watcher == note ? "note alive" : "note lost");
        };
        report();
    }
    puts(watcher ? "weak reference dangles" : "weak reference is nil");
}
