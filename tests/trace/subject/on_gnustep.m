/*   ~  -emptyPool */
#include "subject.h"

#import <Foundation/Foundation.h>

@interface Scripted : NSObject {
  @public
    const char *script;
}
@end

@implementation Scripted
- (void)dealloc {
    run_script(script);
    [super dealloc];
}
@end

void *pool_push(void) {
    return [NSAutoreleasePool new];
}

void pool_pop(void *pool) {
    [(NSAutoreleasePool *)pool drain];
}

void *object_new(const char *script) {
    Scripted *object = [Scripted new];
    object->script = script;
    return object;
}

void *object_retain(void *object) {
    return [(id)object retain];
}

void object_autorelease(void *object) {
    [(id)object autorelease];
}

void run_special(__attribute__((unused)) char letter, void *top_pool) {
    [(NSAutoreleasePool *)top_pool emptyPool];
}
