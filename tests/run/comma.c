/* A pool whose name looks like a list. */
#define NAME "dial, mark 2"
#include "dial.c" // NOLINT(bugprone-suspicious-include)
