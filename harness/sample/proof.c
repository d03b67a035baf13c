#include "harness/process/child.h"
#include "workloads/workload.h"

void workload_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    child_fail("%s", cause);
}
