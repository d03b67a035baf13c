/* GNUstep, on GCC's runtime, is recorded by replacing methods of two classes. */
#pragma once

#include "harness/trace/recorder/recorder.h"

/* Returns the implementation that the method had, or null if the class does not define it. */
void *replace_method(void *class, const char *name, void *replacement);

void record_gnustep_pools(void *class);
void record_gnustep_objects(void *class);
