/* Binds a sample's threads to the CPUs that the plan chose, if it chose any. */
#pragma once

#include <jansson.h>

/* Once, before the calls below. */
void pinning_start(const json_t *cpus);

/* Binds the calling thread and reads the binding back. Fails the sample if it did not hold. */
void pin_thread(const json_t *cpus, unsigned thread);

/* The CPU that it is on. Fails the sample if that is not the one it was bound to. */
int confirm_cpu(const json_t *cpus, unsigned thread);
