#include "harness/sample/pinning.h"

#include "harness/process/child.h"

#include <errno.h>
#include <hwloc.h>
#include <unistd.h>

static hwloc_topology_t topology;

/* -1 if threads are not pinned. */
static int cpu_of(const json_t *cpus, size_t thread) {
    return json_array_size(cpus) ? (int)json_integer_value(json_array_get(cpus, thread)) : -1;
}

/* Binding needs only the CPUs' numbers. A bare list of them spares every sample the discovery of
 * the real topology, which on a large machine takes longer than the measurement. */
void pinning_start(const json_t *cpus) {
    long count = sysconf(_SC_NPROCESSORS_CONF);
    for (size_t i = 0; i < json_array_size(cpus); i++)
        count = MAX(count, cpu_of(cpus, i) + 1);
    g_autofree char *description = g_strdup_printf("pu:%ld", count);
    g_setenv("HWLOC_PLUGINS_PATH", "", TRUE);
    if (hwloc_topology_init(&topology) != 0 ||
        hwloc_topology_set_synthetic(topology, description) != 0 ||
        hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM) != 0 ||
        hwloc_topology_load(topology) != 0 || !hwloc_topology_is_thissystem(topology))
        child_fail("hwloc cannot bind threads here: %s", g_strerror(errno));
}

void pin_thread(const json_t *cpus, unsigned thread) {
    int cpu = cpu_of(cpus, thread);
    if (cpu < 0)
        return;
    hwloc_bitmap_t wanted = hwloc_bitmap_alloc(), bound = hwloc_bitmap_alloc();
    hwloc_bitmap_only(wanted, (unsigned)cpu);
    if (hwloc_set_cpubind(topology, wanted, HWLOC_CPUBIND_THREAD) != 0 ||
        hwloc_get_cpubind(topology, bound, HWLOC_CPUBIND_THREAD) != 0)
        child_fail("cannot pin a thread to CPU %d: %s", cpu, g_strerror(errno));
    if (!hwloc_bitmap_isequal(wanted, bound))
        child_fail("a thread's binding to CPU %d did not hold", cpu);
    hwloc_bitmap_free(wanted);
    hwloc_bitmap_free(bound);
}

int confirm_cpu(const json_t *cpus, unsigned thread) {
    hwloc_bitmap_t location = hwloc_bitmap_alloc();
    if (hwloc_get_last_cpu_location(topology, location, HWLOC_CPUBIND_THREAD) != 0)
        child_fail("cannot tell which CPU a thread is on: %s", g_strerror(errno));
    int cpu = hwloc_bitmap_first(location);
    hwloc_bitmap_free(location);
    if (cpu_of(cpus, thread) >= 0 && cpu != cpu_of(cpus, thread))
        child_fail("a thread was moved off CPU %d", cpu_of(cpus, thread));
    return cpu;
}
