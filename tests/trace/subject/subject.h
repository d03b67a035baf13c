/* A program to record, which does what its argument spells. Each runtime supplies the rest. */
#pragma once

/* Runs up to the end of the string, or to a '}' or '>' that it did not open. */
void run_script(const char *script);

void *pool_push(void);
void pool_pop(void *pool);

/* Count 1. Its dealloc runs the script. */
void *object_new(const char *script);
void *object_retain(void *object);
void object_autorelease(void *object);

/* A letter that only this runtime knows. */
void run_special(char letter, void *top_pool);
