/* Compiles a user's C file into a module, as the build compiled poolbench's own: the same compiler,
 * flags and layouts. Modules are kept in the user's cache. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *what;             /* for messages, such as "mine.c" */
    const char *advice;           /* optional: said after the compiler's errors */
    const char *unit;             /* the file that includes the others, among poolbench's data */
    const char *flags[4];         /* that say which others, up to a null */
    const char *const *libraries; /* optional: flags, or the paths of shared libraries */
} module_recipe;

/* The module's path; free it. Refuses a file that does not compile, after the compiler's own words.
 */
char *compile_module(const module_recipe *recipe);

bool is_c_file(const char *path);

/* The flag that defines `macro` as the file's name, for #include. Refuses an unreadable file. */
char *compile_flag_naming(const char *macro, const char *file);
