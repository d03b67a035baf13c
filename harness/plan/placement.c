#include "harness/plan/placement.h"

#include "harness/support/message.h"
#include "harness/support/values.h"

#include <errno.h>
#include <hwloc.h>

enum { PIN_SPREAD, PIN_COMPACT, PIN_NONE, PIN_LIST, HIGHEST_CPU = 65535 };

static hwloc_topology_t topology(void) {
    static hwloc_topology_t loaded;
    if (loaded)
        return loaded;
    if (hwloc_topology_init(&loaded) != 0 || hwloc_topology_load(loaded) != 0)
        refuse("cannot read the machine's topology: %s", g_strerror(errno));
    if (!hwloc_topology_is_thissystem(loaded))
        return loaded;
    if (g_getenv("HWLOC_SYNTHETIC"))
        refuse("HWLOC_SYNTHETIC='%s' is malformed", g_getenv("HWLOC_SYNTHETIC"));

    /* hwloc honours cpusets by itself, but would bind its way out of taskset. */
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
    if (hwloc_get_cpubind(loaded, allowed, HWLOC_CPUBIND_THREAD) != 0 ||
        hwloc_topology_restrict(loaded, allowed, HWLOC_RESTRICT_FLAG_REMOVE_CPULESS) != 0)
        refuse("cannot tell which CPUs are allowed: %s", g_strerror(errno));
    hwloc_bitmap_free(allowed);
    return loaded;
}

static int count_of(hwloc_obj_type_t type) {
    return hwloc_get_nbobjs_by_type(topology(), type);
}

machine_shape placement_shape(void) {
    return (machine_shape){count_of(HWLOC_OBJ_PU),
                           count_of(HWLOC_OBJ_CORE) ?: count_of(HWLOC_OBJ_PU),
                           count_of(HWLOC_OBJ_PACKAGE), count_of(HWLOC_OBJ_NUMANODE),
                           hwloc_topology_is_thissystem(topology())};
}

static int policy_of(const char *pin, const char *origin) {
    static const char *const policies[] = {"spread", "compact", "none", NULL};
    return g_ascii_isdigit(*pin) ? PIN_LIST : choose("policy", pin, policies, origin);
}

static GArray *cpus_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(int));
}

static hwloc_obj_t cpu_object(int cpu) {
    return hwloc_get_pu_obj_by_os_index(topology(), (unsigned)cpu);
}

static GArray *listed_cpus(const char *pin, const char *origin) {
    GArray *cpus = cpus_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_auto(GStrv) items = list_split(pin, LIST_SEPARATORS "+", origin);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) ends = g_strsplit(*item, "-", 2);
        int first = (int)whole_number(ends[0], 0, HIGHEST_CPU, origin);
        int last = ends[1] ? (int)whole_number(ends[1], first, HIGHEST_CPU, origin) : first;
        for (int cpu = first; cpu <= last; cpu++) {
            if (!cpu_object(cpu))
                refuse("%s: CPU %d is not one that this process may use", origin, cpu);
            if (!g_hash_table_add(seen, GINT_TO_POINTER(cpu)))
                refuse("%s: CPU %d is listed twice; to share CPUs, use 'none'", origin, cpu);
            g_array_append_val(cpus, cpu);
        }
    }
    return cpus;
}

/* The CPUs under an object, taking one from each child in turn. So each next one is as far as can
 * be from those before it, and any leading part of the order is a balanced placement. */
static GArray *interleaved(hwloc_obj_t object) {
    GArray *cpus = cpus_new();
    if (object->type == HWLOC_OBJ_PU)
        return g_array_append_val(cpus, object->os_index);
    g_autoptr(GPtrArray) children = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (unsigned i = 0; i < object->arity; i++)
        g_ptr_array_add(children, interleaved(object->children[i]));
    for (guint turn = 0; (int)cpus->len < hwloc_bitmap_weight(object->cpuset); turn++)
        for (guint i = 0; i < children->len; i++) {
            GArray *child = children->pdata[i];
            if (turn < child->len)
                g_array_append_val(cpus, g_array_index(child, int, turn));
        }
    return cpus;
}

static int rank_in_core(int cpu) {
    hwloc_obj_t object = cpu_object(cpu);
    return object->parent->type == HWLOC_OBJ_CORE ? (int)object->sibling_rank : 0;
}

static int by_rank_in_core(const void *a, const void *b) {
    return rank_in_core(*(const int *)a) - rank_in_core(*(const int *)b);
}

/* Higher for a faster core, and the same for all unless the CPU is hybrid. */
static int kind_of(int cpu) {
    return hwloc_cpukinds_get_by_cpuset(topology(), cpu_object(cpu)->cpuset, 0);
}

static int fastest_first(const void *a, const void *b) {
    return kind_of(*(const int *)b) - kind_of(*(const int *)a);
}

static GArray *cpu_order(const char *pin, const char *origin) {
    int policy = policy_of(pin, origin);
    if (policy == PIN_LIST)
        return listed_cpus(pin, origin);
    GArray *cpus;
    if (policy == PIN_SPREAD) {
        cpus = interleaved(hwloc_get_root_obj(topology()));
        g_array_sort(cpus, by_rank_in_core); /* stable; matters where packages differ in size */
    } else {
        cpus = cpus_new();
        hwloc_obj_t each = NULL;
        while ((each = hwloc_get_next_obj_by_type(topology(), HWLOC_OBJ_PU, each)))
            g_array_append_val(cpus, each->os_index);
    }
    g_array_sort(cpus, fastest_first);
    return cpus;
}

void placement_check(const char *pin, const char *origin) {
    g_array_unref(cpu_order(pin, origin));
}

int placement_sweep_limit(const char *pin) {
    g_autoptr(GArray) cpus = cpu_order(pin, "pin");
    if (policy_of(pin, "pin") == PIN_LIST)
        return (int)cpus->len;
    int fast_cores = 0;
    for (const int *first = (int *)cpus->data, *cpu = first; cpu != first + cpus->len; cpu++)
        fast_cores += kind_of(*cpu) == kind_of(*first) && rank_in_core(*cpu) == 0;
    return fast_cores;
}

json_t *placement_require(const setup *self) {
    const char *pin = self->of[AXIS_PIN];
    guint threads = (guint)setup_number(self, AXIS_THREADS);
    json_t *chosen = json_array();
    if (policy_of(pin, "pin") == PIN_NONE)
        return chosen;
    g_autoptr(GArray) cpus = cpu_order(pin, "pin");
    if (cpus->len < threads)
        refuse(
            "%u threads are more than the CPUs there are to pin them to; use fewer, or --pin none",
            threads);
    for (guint i = 0; i < threads; i++)
        json_array_append_new(chosen, json_integer(g_array_index(cpus, int, i)));
    return chosen;
}

bool placement_shares_core(const json_t *cpus) {
    g_autoptr(GHashTable) cores = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < json_array_size(cpus); i++) {
        hwloc_obj_t core = cpu_object((int)json_integer_value(json_array_get(cpus, i)))->parent;
        if (core->type == HWLOC_OBJ_CORE && !g_hash_table_add(cores, core))
            return true;
    }
    return false;
}

bool placement_mixes_kinds(const json_t *cpus) {
    int first = (int)json_integer_value(json_array_get(cpus, 0));
    for (size_t i = 0; i < json_array_size(cpus); i++)
        if (kind_of((int)json_integer_value(json_array_get(cpus, i))) != kind_of(first))
            return true;
    return !json_array_size(cpus) && hwloc_cpukinds_get_nr(topology(), 0) > 1;
}
