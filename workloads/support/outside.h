/* One binding of a workload from outside this folder, whose path is BINDING_WORKLOAD. */
#include "workloads/support/binding.h"

static const workload workload_of_file; /* stays empty if the file defines none */

#undef WORKLOAD
#define WORKLOAD(identifier) static const workload workload_of_file

#include BINDING_WORKLOAD

const workload_binding poolbench_binding = {POOLBENCH_VERSION, BENCH_INLINE_POOL,
                                            (const workload *const[]){&workload_of_file, NULL},
                                            false};
