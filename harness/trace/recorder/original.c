#include "harness/trace/recorder/recorder.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A runtime that came in with a plug-in is outside RTLD_NEXT's scope. The handle that finds it
 * stays open, to keep the address valid. */
static void *find_in_plugins(const char *name) {
    Dl_info info;
    struct link_map *library = NULL;
    dladdr1(find_in_plugins, &info, (void **)&library, RTLD_DL_LINKMAP);
    while ((library = library->l_next)) {
        void *handle = dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD);
        if (!handle)
            continue;
        void *address = dlsym(handle, name);
        if (address)
            return address;
        dlclose(handle);
    }
    return NULL;
}

static void *find(const char *name) {
    return dlsym(RTLD_NEXT, name) ?: find_in_plugins(name);
}

void *find_original(const char *name) {
    void *address = find(name);
    if (!address) {
        fprintf(stderr, "poolbench: the program calls %s, but no library defines it\n", name);
        abort();
    }
    return address;
}

const char *library_of(const char *name) {
    Dl_info info;
    return dladdr(find(name), &info) ? basename(info.dli_fname) : "";
}
