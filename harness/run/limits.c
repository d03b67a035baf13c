#include "harness/run/limits.h"

#include <glib.h>
#include <math.h>

char *read_match(const char *path, const char *pattern) {
    g_autofree char *text = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL) || !g_regex_match(regex, text, 0, &match))
        return NULL;
    return g_match_info_fetch(match, 1);
}

/* NAN if there is none, which fmin passes over. */
static double read_number(const char *folder, const char *name, const char *pattern) {
    g_autofree char *path = g_strconcat(folder, "/", name, NULL),
                    *digits = read_match(path, pattern);
    return digits ? g_ascii_strtod(digits, NULL) : NAN;
}

/* Each of these reads the files of cgroup v2, and those of v1. */
static double cpu_limit(const char *group) {
    return fmin(read_number(group, "cpu.max", "^(\\d+)") / read_number(group, "cpu.max", " (\\d+)"),
                read_number(group, "cpu.cfs_quota_us", "^(\\d+)") /
                    read_number(group, "cpu.cfs_period_us", "^(\\d+)"));
}

static double memory_limit(const char *group) {
    return fmin(read_number(group, "memory.max", "^(\\d+)"),
                read_number(group, "memory.limit_in_bytes", "^(\\d+)"));
}

/* Of this process's group and those above it. */
static double lowest_limit(const char *root, const char *controller,
                           double (*limit)(const char *)) {
    g_autofree char *list = g_strconcat(root, "/proc/self/cgroup", NULL);
    g_autofree char *pattern = g_strdup_printf("[:,]%s\\b[^:]*:(.*)", controller);
    g_autofree char *in_v1 = read_match(list, pattern), *in_v2 = read_match(list, "^0::(.*)");
    g_autofree char *group =
        g_strconcat(root, "/sys/fs/cgroup/", in_v1 ? controller : "", in_v1 ?: in_v2, NULL);
    double lowest = INFINITY;
    for (; strstr(group + strlen(root), "/cgroup"); *strrchr(group, '/') = '\0')
        lowest = fmin(lowest, limit(group));
    return lowest;
}

double limits_cpu_quota(const char *root) {
    return lowest_limit(root, "cpu", cpu_limit);
}

double limits_available_memory(const char *root) {
    return fmin(1024 * read_number(root, "proc/meminfo", "^MemAvailable: *(\\d+)"),
                lowest_limit(root, "memory", memory_limit));
}
