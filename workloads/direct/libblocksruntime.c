/* block-copy, linked with Debian's blocks runtime in place of ours. */
#define BINDING_PLUGIN "impls/pools/peers/vector.c"
#include "workloads/block_copy.c"

DIRECT_BINDING(&arpool_plugin_entry, &block_copy_workload);
