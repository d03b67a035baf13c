/* Runs the program to be recorded, as if poolbench were not there. */
#pragma once

#include "harness/trace/record/collect.h"

/* Runs it to its end with the recorder preloaded, and collects its calls. It has poolbench's open
 * files, and gets the signals sent to poolbench. Returns 0, or the error number if it cannot start.
 */
int run_recorded(char **arguments, collector *calls, recordings *traces, int *wait_status);

/* The exit status to end with. If a signal ended the program, it ends poolbench too. */
int end_like_program(int wait_status);
