/* Where poolbench's own files are: relative to the program, built or installed. Free each path. */
#pragma once

char *program_path(void);

/* A shared object, such as "pools/flat.so". */
char *module_path(const char *name);

/* A suite, trace or script, such as "suites/quick.suite". */
char *data_path(const char *name);
