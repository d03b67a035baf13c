/* The least of shared runtimes. Its own free list reuses an address at once, unseen by malloc, and
 * its entry points call one another. */
#include "runtime.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct object {
    long count;
    void (*dealloc)(const char *);
    const char *argument;
    struct object *next_free;
} object;

static _Thread_local object *free_list, *entries[1 << 15], *returned;
static _Thread_local size_t entry_count;
static pthread_key_t thread_end;

void *runtime_new(void (*dealloc)(const char *), const char *argument) {
    object *self = free_list;
    if (self)
        free_list = self->next_free;
    else
        self = malloc(sizeof *self);
    *self = (object){1, dealloc, argument, NULL};
    return self;
}

void *objc_retain(void *self) {
    ((object *)self)->count++;
    return self;
}

void objc_release(void *address) {
    object *self = address;
    if (!self || --self->count > 0)
        return;
    self->dealloc(self->argument);
    self->next_free = free_list;
    free_list = self;
}

static void add(object *self) {
    pthread_setspecific(thread_end, entries);
    returned = NULL;
    entries[entry_count++] = self;
}

void *objc_autorelease(void *self) {
    if (self)
        add(self);
    return self;
}

void *objc_autoreleaseReturnValue(void *self) {
    return returned = objc_autorelease(self);
}

void *objc_retainAutoreleasedReturnValue(void *self) {
    if (self != returned)
        return objc_retain(self);
    returned = NULL;
    return entries[--entry_count];
}

void *objc_autoreleasePoolPush(void) {
    add(NULL);
    return &entries[entry_count - 1];
}

static void drain_to(void *token) {
    while (&entries[entry_count] > (object **)token)
        objc_release(entries[--entry_count]);
}

void objc_autoreleasePoolPop(void *token) {
    drain_to(token);
}

__attribute__((constructor)) static void drain_at_thread_end(void) {
    pthread_key_create(&thread_end, drain_to);
}
