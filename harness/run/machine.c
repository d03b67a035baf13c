#include "harness/run/machine.h"

#include "harness/plan/placement.h"
#include "harness/run/limits.h"
#include "harness/support/message.h"

#include <gnu/libc-version.h>
#include <math.h>
#include <sys/personality.h>
#include <sys/utsname.h>

#ifdef __OPTIMIZE__
#define OPTIMISED true
#else
#define OPTIMISED false
#endif

#define CPU_FOLDER "/sys/devices/system/cpu/"

static char *read_word(const char *path) {
    return read_match(path, "(\\S+)");
}

static const char *turbo_state(void) {
    g_autofree char *boost = read_word(CPU_FOLDER "cpufreq/boost");
    g_autofree char *no_turbo = read_word(CPU_FOLDER "intel_pstate/no_turbo");
    if (!boost && !no_turbo)
        return "unknown";
    return g_strcmp0(boost, "1") == 0 || g_strcmp0(no_turbo, "0") == 0 ? "on" : "off";
}

static const char *aslr_state(void) {
    g_autofree char *level = read_word("/proc/sys/kernel/randomize_va_space");
    if (personality(0xffffffff) & ADDR_NO_RANDOMIZE || g_strcmp0(level, "0") == 0)
        return "off";
    return level ? "on" : "unknown";
}

/* Of the plan's first contender. */
static long long first_cpu(const plan *plan) {
    json_auto_t *cpus = plan->scenarios->len
                            ? placement_require(&contender_at(plan->scenarios->pdata[0], 0)->setup)
                            : NULL;
    return json_integer_value(json_array_get(cpus, 0));
}

static json_t *describe_machine(long long cpu) {
    g_autofree char *governor_file =
        g_strdup_printf(CPU_FOLDER "cpu%lld/cpufreq/scaling_governor", cpu);
    g_autofree char *governor = read_word(governor_file);
    g_autofree char *model = read_match("/proc/cpuinfo", "^model name\\s*: (.*)");
    g_autofree char *hypervisor = read_match("/proc/cpuinfo", " (hypervisor)");
    g_autofree char *huge_pages =
        read_match("/sys/kernel/mm/transparent_hugepage/enabled", "\\[(.*)\\]");
    machine_shape shape = placement_shape();
    struct utsname system;
    uname(&system);
    double load = 0, quota = limits_cpu_quota("");
    getloadavg(&load, 1);
    return json_pack("{ss ss ss si si si si ss ss ss ss ss ss ss so sf}", "host", g_get_host_name(),
                     "cpu", model ?: "unknown", "architecture", system.machine, "cpus", shape.cpus,
                     "cores", shape.cores, "packages", shape.packages, "numa_nodes",
                     shape.numa_nodes, "virtual", hypervisor ? "yes" : "no", "kernel",
                     system.release, "glibc", gnu_get_libc_version(), "huge_pages",
                     huge_pages ?: "unknown", "governor", governor ?: "unknown", "turbo",
                     turbo_state(), "aslr", aslr_state(), "cpu_quota",
                     isinf(quota) ? json_string("none") : json_real(quota), "load", load);
}

static bool any_contender(const plan *plan, bool (*test)(const setup *)) {
    for (guint i = 0; i < plan->scenarios->len; i++) {
        const planned_scenario *where = plan->scenarios->pdata[i];
        for (guint j = 0; j < where->contenders->len; j++)
            if (test(&contender_at(where, j)->setup))
                return true;
    }
    return false;
}

static bool shares_core(const setup *self) {
    json_auto_t *cpus = placement_require(self);
    return placement_shares_core(cpus);
}

static bool mixes_kinds(const setup *self) {
    json_auto_t *cpus = placement_require(self);
    return placement_mixes_kinds(cpus);
}

/* Samples start side by side, so a round can use a little more than its threads' CPUs. */
static bool can_be_throttled(const setup *self) {
    static double quota;
    quota = quota ?: limits_cpu_quota("");
    return quota < MIN(setup_number(self, AXIS_THREADS) + 0.5, placement_shape().cpus);
}

static bool is_debugged(const setup *self) {
    return !g_str_equal(self->of[AXIS_DEBUG], axes[AXIS_DEBUG].default_value);
}

static G_GNUC_PRINTF(3, 4) void warn_if(json_t *warnings, bool condition, const char *format, ...) {
    if (!condition)
        return;
    va_list arguments;
    va_start(arguments, format);
    json_t *warning = json_vsprintf(format, arguments);
    va_end(arguments);
    say("warning: %s", json_string_value(warning));
    json_array_append_new(warnings, warning);
}

static json_t *find_noise(json_t *machine, const plan *plan) {
    const char *governor, *turbo;
    double load;
    int cpus;
    json_unpack(machine, "{ss ss sf si}", "governor", &governor, "turbo", &turbo, "load", &load,
                "cpus", &cpus);
    json_t *warnings = json_array();
    warn_if(
        warnings, !g_str_equal(governor, "performance") && !g_str_equal(governor, "unknown"),
        "the CPU governor is '%s', so the clock speed follows the load; 'performance' is steadier",
        governor);
    warn_if(warnings, g_str_equal(turbo, "on"),
            "turbo is on, so the clock speed falls as more cores work");
    warn_if(warnings, load > MAX(1, cpus / 2.0),
            "the load average is %.1f, so other work may disturb the samples", load);
    warn_if(warnings, any_contender(plan, shares_core),
            "some measuring threads are SMT siblings and share a core");
    warn_if(warnings, any_contender(plan, mixes_kinds),
            "some scenarios may run on cores of different kinds, fast and slow");
    warn_if(warnings, any_contender(plan, can_be_throttled),
            "the control group allows only %g CPUs' time, so samples will be throttled",
            json_number_value(json_object_get(machine, "cpu_quota")));
    warn_if(
        warnings, !OPTIMISED || SANITIZED,
        "this build is unoptimised or has sanitizers, so its figures say nothing about the pools");
    warn_if(warnings, any_contender(plan, is_debugged),
            "a mode of ARPOOL_DEBUG is on, which slows arpool's pools");
    return warnings;
}

void machine_describe(json_t *details, const plan *plan) {
    json_t *machine = describe_machine(first_cpu(plan));
    json_object_set_new(details, "machine", machine);
    for (guint i = 0; i < plan->catalog->builds->len; i++) {
        const build *each = plan->catalog->builds->pdata[i];
        g_autofree char *key = g_strjoin(" ", "build", each->label, NULL);
        json_object_set(details, key, each->facts);
    }
    json_object_set_new(details, "warnings", find_noise(machine, plan));
}

void machine_add_environment(inputs *watched) {
    static const char *const variables[] = {"ARPOOL_DEBUG",    "GLIBC_TUNABLES",
                                            "LD_LIBRARY_PATH", "MALLOC_ARENA_MAX",
                                            "MALLOC_CONF",     "MALLOC_PERTURB_"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        inputs_add_text(watched, variables[i], g_getenv(variables[i]) ?: "");
    json_auto_t *machine = describe_machine(0);
    json_object_del(machine, "load");
    const char *name;
    json_t *value;
    json_object_foreach (machine, name, value) {
        g_autofree char *what = g_strdup_printf("the machine's '%s'", name),
                        *text = json_dumps(value, JSON_ENCODE_ANY);
        inputs_add_text(watched, what, text);
    }
}
