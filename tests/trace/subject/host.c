/* Runs a subject built as a plug-in, so that its runtime is loaded late and privately. */
#include <dlfcn.h>

int main(int argc, char **argv) {
    int (*subject)(int, char **) = dlsym(dlopen(argv[1], RTLD_NOW | RTLD_LOCAL), "main");
    return subject(argc - 1, argv + 1);
}
