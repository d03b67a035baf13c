#pragma once

/* Count 1; calls dealloc(argument) as it dies. */
void *runtime_new(void (*dealloc)(const char *), const char *argument);

void *objc_retain(void *self);
void objc_release(void *self);
void *objc_autorelease(void *self);
void *objc_autoreleaseReturnValue(void *self);
void *objc_retainAutoreleasedReturnValue(void *self);
void *objc_autoreleasePoolPush(void);
void objc_autoreleasePoolPop(void *token);
