/* Runs the program to be recorded, as if poolbench were not there. */
#pragma once

#include <sys/types.h>

typedef struct {
    pid_t process;
    int wait_status;
} finished_program;

/* Runs it to its end, with the recorder preloaded. It has poolbench's open files, and gets the
 * signals sent to poolbench. Returns 0, or the error number if it cannot start. */
int run_recorded(char **arguments, const char *spool_path, finished_program *program);

/* The exit status to end with. If a signal ended the program, it ends poolbench too. */
int end_like_program(int wait_status);
