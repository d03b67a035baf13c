/* The control shows how fast the machine is just now. It does the kind of work that a pool does,
 * bound by throughput, but shares no code with any. Changing it makes stored runs incomparable. */
#pragma once

/* Takes about 10 microseconds. */
double control_ns_per_op(void);
