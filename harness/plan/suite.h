/* What to run, as the user wrote it: settings, in sections. The command line and a suite file give
 * the same keys, and the plan asks for each in one way. */
#pragma once

#include "workloads/workload.h"

#include <glib.h>

typedef struct {
    char *value;
    char *origin; /* for messages: "--threads" or "my.suite:7: threads" */
} setting;

typedef struct {
    const workload *workload;
    GHashTable *settings; /* key or parameter -> setting */
} section;

typedef struct {
    char *name;
    char *text;                /* of its file; null if it has none */
    GHashTable *overrides;     /* the command line's */
    GHashTable *common;        /* the [suite] section's */
    GHashTable *pool_settings; /* those of --set that no chosen workload has as a parameter */
    GPtrArray *sections;
    char *folder;      /* of the file; absolute */
    GStrv trace_files; /* --trace */
} suite;

suite *suite_new(void);
void suite_free(suite *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(suite, suite_free)

/* A key of a suite, which is also an option of `run` if it has help. */
typedef struct {
    const char *name, *syntax, *help;
    bool for_whole_run; /* else a section may have it too */
} suite_key;

/* Those of the axes and the others, up to a null name. */
const suite_key *suite_keys(void);

/* Reads a shipped suite by its name, or else a file. */
void suite_read(suite *self, const char *name_or_path);
GStrv shipped_suites(void);

void settings_put(GHashTable *settings, const char *key, const char *value, const char *origin);
section *suite_add_section(suite *self, const workload *workload);

/* The workloads that the values of --workload name: lists of names, C files and "all". */
GPtrArray *workloads_listed(char **lists);

/* Keeps the sections of these workloads, and adds one for each that has none. */
void suite_select_workloads(suite *self, GPtrArray *workloads);

/* --trace: what [replay] sections replay. Adds such a section if there is none. */
void suite_set_traces(suite *self, char **files);

/* --set NAME=VALUES, for every section whose workload has that parameter, or else for the pools. */
void suite_set_parameter(suite *self, const char *assignment);

/* From the command line, the section (which may be null) or [suite], in that order; or null. */
const setting *suite_get(const suite *self, const section *section, const char *key);

/* A setting of the whole run. */
long suite_whole_number(const suite *self, const char *key, long min, long max, long default_value);

const workload *workload_named(const char *name, const char *origin);
