#include "harness/process/tls.h"

#include "harness/process/child.h"

#include <elf.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

enum { FOR_LIBRARIES = 1 << 16, MAX_FOR_A_MODULE = 1 << 30 };

/* What is wrong with a file that is no module is for dlopen to say. */
size_t tls_room_for(const char *module_path) {
    int file = open(module_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    Elf64_Ehdr header;
    if (pread(file, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        header.e_phnum = 0;
    size_t own = 0;
    for (unsigned i = 0; i < header.e_phnum; i++) {
        Elf64_Phdr segment;
        off_t place = (off_t)(header.e_phoff + i * sizeof segment);
        if (pread(file, &segment, sizeof segment, place) == sizeof segment &&
            segment.p_type == PT_TLS)
            own = MIN(segment.p_memsz, MAX_FOR_A_MODULE);
    }
    close(file);
    return own + FOR_LIBRARIES;
}

void tls_grow_stacks(const char *module_path, size_t offset) {
    enum { USUAL_STACK = 8 << 20 };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (pthread_attr_setstacksize(&attributes, USUAL_STACK + tls_room_for(module_path) + offset) !=
            0 ||
        pthread_setattr_default_np(&attributes) != 0)
        child_fail("cannot set the size of threads' stacks");
    pthread_attr_destroy(&attributes);
}
