/* Binds a sample's threads to the CPUs that the plan chose. */
#pragma once

#include <glib.h>

/* Once, before the calls below. */
void pinning_start(const GArray *cpus);

/* Binds the calling thread and reads the binding back. Fails the sample if it did not hold. */
void pin_to(int cpu);

int current_cpu(void);
