#include "harness/process/job.h"

#include "harness/process/tls.h"

static GStrv environment_for(const job *self) {
    GStrv environment = g_environ_unsetenv(g_get_environ(), "LD_PRELOAD");
    /* Unless the job says otherwise: malloc stops at a double free, which `check` relies on. */
    environment = g_environ_setenv(environment, "ARPOOL_ALLOCATOR", "malloc", TRUE);
    for (const char *const *each = self->variables; each && *each; each += 2)
        environment = g_environ_setenv(environment, each[0], each[1], TRUE);
    /* Google Benchmark takes flags from the environment, and they must not change the method. */
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "BENCHMARK_"))
            environment = g_environ_unsetenv(environment, *name);
    const char *tunables = g_getenv("GLIBC_TUNABLES");
    g_autofree char *with_tls =
        g_strdup_printf("%s%sglibc.rtld.optional_static_tls=%zu", tunables ?: "",
                        tunables ? ":" : "", tls_room_for(self->pool_path));
    return g_environ_setenv(environment, "GLIBC_TUNABLES", with_tls, TRUE);
}

child job_start(const job *self) {
    g_autofree char *request = self->request ? json_dumps(self->request, JSON_COMPACT) : NULL;
    const char *arguments[] = {self->program,   self->command,
                               self->pool_path, self->pool_settings ?: "",
                               request ?: "{}", NULL};
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (self->wrapper)
        g_strv_builder_addv(words, (const char **)self->wrapper);
    g_strv_builder_addv(words, arguments);
    g_auto(GStrv) environment = environment_for(self), command = g_strv_builder_end(words);
    return child_start(&(child_options){(const char *const *)command, .environment = environment,
                                        .input = self->input, .address_seed = self->address_seed});
}

json_t *job_finish(child *process, double seconds, char **failure) {
    bool ended = child_wait(&process, 1, &(double){seconds});
    child_finish(process);
    *failure =
        ended ? child_failure(process) : g_strdup_printf("timeout: no result after %g s", seconds);
    json_t *reply = *failure ? NULL : json_incref(process->reply);
    child_clear(process);
    return reply;
}

json_t *job_run(const job *self, double seconds, char **failure) {
    child process = job_start(self);
    return job_finish(&process, seconds, failure);
}
