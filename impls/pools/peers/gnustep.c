/* gnustep: NSAutoreleasePool from GNUstep base, through the runtime's C interface.
 *
 * The pool sends -release to what it holds, so each entry goes in a two-word stand-in that begins
 * with an Objective-C class. Stand-ins are reused through a list that each thread keeps. Methods
 * are looked up once, as GNUstep's own -autorelease does.
 */
#include <arpool/plugin.h>

#include <objc/runtime.h>

extern BOOL GSRegisterCurrentThread(void);
extern void GSUnregisterCurrentThread(void);

typedef struct stand_in {
    Class isa;
    union {
        void *object;
        struct stand_in *next_unused;
    };
} stand_in;

typedef struct slab {
    struct slab *next;
    stand_in stand_ins[255];
} slab;

static _Thread_local stand_in *unused;
static _Thread_local slab *slabs;

static Class pool_class, stand_in_class;

typedef void (*any_function)(void);

typedef struct {
    SEL selector;
    any_function function;
} method;

static method new_pool, add_object, drain;

static method look_up(Class cls, const char *name) {
    SEL selector = sel_registerName(name);
    return (method){selector, (any_function)class_getMethodImplementation(cls, selector)};
}

static void *push(void) {
    return ((void *(*)(Class, SEL))new_pool.function)(pool_class, new_pool.selector);
}

static void pop(void *token) {
    ((void (*)(void *, SEL))drain.function)(token, drain.selector);
}

static void add_to_pool(void *entry) {
    ((void (*)(Class, SEL, void *))add_object.function)(pool_class, add_object.selector, entry);
}

static ARPOOL_COLD void add_slab(void) {
    slab *fresh = malloc(sizeof *fresh);
    if (!fresh)
        arpool_fatal("out of memory for a GNUstep pool");
    fresh->next = slabs;
    slabs = fresh;
    for (size_t i = sizeof fresh->stand_ins / sizeof(stand_in); i-- > 0;) {
        fresh->stand_ins[i] = (stand_in){stand_in_class, .next_unused = unused};
        unused = &fresh->stand_ins[i];
    }
}

static void autorelease(void *object) {
    if (!unused)
        add_slab();
    stand_in *entry = unused;
    unused = entry->next_unused;
    entry->object = object;
    add_to_pool(entry);
}

static void release_stand_in(stand_in *entry, SEL selector) {
    (void)selector;
    void *object = entry->object;
    entry->next_unused = unused;
    unused = entry;
    arpool_release(object);
}

static Class class_releasing_with(const char *name, any_function release) {
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), name, 0);
    class_addMethod(cls, sel_registerName("release"), (IMP)release, "Vv16@0:8");
    objc_registerClassPair(cls);
    return cls;
}

static void process_start(void) {
    GSRegisterCurrentThread();
    pool_class = objc_getClass("NSAutoreleasePool");
    new_pool = look_up(object_getClass((id)pool_class), "new");
    add_object = look_up(object_getClass((id)pool_class), "addObject:");
    drain = look_up(pool_class, "drain");

    stand_in_class = class_releasing_with("ARPoolStandIn", (any_function)release_stand_in);
    pop(push()); /* the first use is not safe on two threads at once */
}

static _Thread_local bool registered_here;

static void thread_start(void) {
    registered_here = GSRegisterCurrentThread();
}

static void thread_end(void) {
    if (registered_here)
        GSUnregisterCurrentThread();
    for (slab *next; slabs; slabs = next) {
        next = slabs->next;
        free(slabs);
    }
    unused = NULL;
}

const arpool_plugin arpool_plugin_entry = {
    .abi = ARPOOL_PLUGIN_ABI,
    .name = "gnustep",
    .summary = "GNUstep's NSAutoreleasePool",
    .max_depth = 10000,
    .push = push,
    .autorelease = autorelease,
    .pop = pop,
    .process_start = process_start,
    .thread_start = thread_start,
    .thread_end = thread_end,
};
