#include "harness/sample/cpu_time.h"

#include <math.h>

double cpu_seconds_per_op(const cpu_account *account) {
    return account->timed / account->timed_ops +
           fmax(0, account->process - account->members) / account->all_ops;
}
