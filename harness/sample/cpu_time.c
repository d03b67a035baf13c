#include "harness/sample/cpu_time.h"

#include <math.h>

double cpu_seconds(clockid_t clock) {
    struct timespec used;
    clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

double cpu_seconds_per_op(const cpu_account *account) {
    return account->timed / account->timed_ops +
           fmax(0, account->process - account->members) / account->all_ops;
}
