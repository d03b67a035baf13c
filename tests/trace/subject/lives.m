/* Objects with known lives. Each has a size that Foundation's own do not: 10,000 bytes and more. */
#import <Foundation/Foundation.h>

#include <pthread.h>

@interface Marked : NSObject {
  @public
    id child;
    char padding[10000 - 32];
}
@end

@implementation Marked
- (void)dealloc {
    [child release];
    [super dealloc];
}
@end

enum { SHARERS = 3, SHARED = 20000 };

static id shared[SHARED];

static void *release_object(void *object) {
    [(id)object release];
    return NULL;
}

static void *release_shared(void *unused) {
    for (int i = 0; i < SHARED; i++)
        [shared[i] release];
    return unused;
}

/* The threads race for each object's last release. */
static void share(void) {
    pthread_t threads[SHARERS];
    for (int i = 0; i < SHARED; i++)
        shared[i] = [[NSAllocateObject([NSObject class], 77, NULL) retain] retain];
    for (int i = 0; i < SHARERS; i++)
        pthread_create(&threads[i], NULL, release_shared, NULL);
    for (int i = 0; i < SHARERS; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, __attribute__((unused)) char **argv) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    id never_pooled = [[Marked new] retain];
    [never_pooled release];
    [never_pooled release];

    Marked *parent = [[Marked new] autorelease];
    parent->child = NSAllocateObject([Marked class], 24, NULL);

    pthread_t thread;
    pthread_create(&thread, NULL, release_object, [Marked new]);
    pthread_join(thread, NULL);

    [[Marked new] dealloc];

    id counted_unseen = [[Marked new] autorelease];
    NSIncrementExtraRefCount(counted_unseen);
    [pool drain];
    [counted_unseen performSelector:@selector(release)]; /* out of the static analyser's sight */

    shared[0] = [Marked new]; /* never dies */
    if (argc > 1)
        share();
}
