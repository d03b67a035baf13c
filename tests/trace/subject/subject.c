/*   (  )  push, pop             ]     pop two pools at once
 *   n     a fresh object        a-e   an object that lives throughout
 *   {..}  a fresh object whose dealloc runs the inside
 *   T<..> run in a thread       F<..> run in a forked child
 *   K     die by SIGKILL        X     _exit(7)        E  exec, and run the rest
 *   W     wait for a byte of input, and echo it
 */
#include "subject.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Thread_local void *pools[64];
static _Thread_local int depth;
static void *lasting[5];

static const char *closing_bracket(const char *at) {
    for (int open = 0;; at++) {
        open += strchr("{<", *at) != NULL;
        if (strchr("}>", *at) && --open == 0)
            return at;
    }
}

static void *thread_main(void *script) {
    run_script(script);
    return NULL;
}

static void run_in_thread(const char *script) {
    pthread_t thread;
    pthread_create(&thread, NULL, thread_main, (void *)script);
    pthread_join(thread, NULL);
}

static void run_in_child(const char *script) {
    if (fork() == 0) {
        run_script(script);
        _exit(0);
    }
    wait(NULL);
}

static void echo_byte(void) {
    putchar(getchar());
    fflush(stdout);
}

static void pop_pools(int count) {
    int level = depth - count;
    pool_pop(pools[level]);
    depth = level;
}

void run_script(const char *script) {
    for (const char *at = script; *at && !strchr("}>", *at); at++) {
        if (*at == '(')
            pools[depth++] = pool_push();
        else if (*at == ')' || *at == ']')
            pop_pools(*at == ')' ? 1 : 2);
        else if (*at == 'n' || *at == '{')
            object_autorelease(object_new(*at == '{' ? at + 1 : ""));
        else if (*at >= 'a' && *at <= 'e')
            object_autorelease(object_retain(lasting[*at - 'a']));
        else if (*at == 'T' || *at == 'F')
            (*at == 'T' ? run_in_thread : run_in_child)(at + 2);
        else if (*at == 'W')
            echo_byte();
        else if (*at == 'K')
            raise(SIGKILL);
        else if (*at == 'X')
            _exit(7);
        else if (*at == 'E')
            execl("/proc/self/exe", "subject", at + 1, NULL);
        else
            run_special(*at, depth ? pools[depth - 1] : NULL);
        if (strchr("{TF", *at))
            at = closing_bracket(at);
    }
}

int main(int argc, char **argv) {
    for (int i = 0; i < 5; i++)
        lasting[i] = object_new("");
    for (int i = 1; i < argc; i++)
        run_script(argv[i]);
    return 0;
}
