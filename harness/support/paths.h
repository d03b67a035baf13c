/* Where poolbench's own files are: relative to the program, built or installed. Free each path. */
#pragma once

#include <glib.h>

char *program_path(void);

/* A program or shared object, such as "pools/flat.so". */
char *module_path(const char *name);

/* A suite, trace or script, such as "suites/quick.suite". */
char *data_path(const char *name);

/* The folder that holds arpool/plugin.h. */
char *header_folder(void);

/* The sorted names of a folder's files that end in `suffix`, without it. */
GStrv names_in_folder(const char *folder, const char *suffix);
