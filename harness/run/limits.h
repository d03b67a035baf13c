/* What the machine and poolbench's control groups allow. `root` is "" but in tests. */
#pragma once

/* In CPUs; infinite if there is none. */
double limits_cpu_quota(const char *root);

/* In bytes. */
double limits_available_memory(const char *root);

/* The pattern's first group in a file, or null. Free it. */
char *read_match(const char *path, const char *pattern);
