/* dladdr knows only exported functions, and cleanups and deallocs seldom are. So the names come
 * from the symbol tables in the program's files. */
#include "core/symbols.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <execinfo.h>
#endif

typedef struct {
    uintptr_t address; /* in the file, once `path` is set */
    const char *path;  /* empty for the program itself */
    char function[128];
    uintptr_t into_function;
} code_place;

static int find_file(struct dl_phdr_info *file, size_t size, void *argument) {
    (void)size;
    code_place *place = argument;
    uintptr_t address = place->address - file->dlpi_addr;
    for (const Elf64_Phdr *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD && address - part->p_vaddr < part->p_memsz) {
            *place = (code_place){.address = address, .path = file->dlpi_name};
            return 1;
        }
    return 0;
}

/* Of several names, the shortest is the familiar one: free, not __libc_free. */
static void find_function(code_place *place, const Elf64_Sym *symbol, size_t count,
                          const char *names) {
    for (; count--; symbol++) {
        uintptr_t into = place->address - symbol->st_value;
        const char *name = names + symbol->st_name;
        if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || (into && into >= symbol->st_size) ||
            (*place->function && strlen(name) >= strlen(place->function)))
            continue;
        snprintf(place->function, sizeof place->function, "%s", name);
        place->into_function = into;
    }
}

static void search_image(code_place *place, const char *image, size_t size) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;
    if (size < sizeof *header || memcmp(image, ELFMAG, SELFMAG) != 0 ||
        header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) > size)
        return;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(image + header->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++)
        if (table->sh_type == SHT_SYMTAB || table->sh_type == SHT_DYNSYM)
            find_function(place, (const Elf64_Sym *)(image + table->sh_offset),
                          table->sh_size / sizeof(Elf64_Sym),
                          image + sections[table->sh_link].sh_offset);
}

static code_place locate(uintptr_t address) {
    code_place place = {.address = address, .path = "?"};
    if (!dl_iterate_phdr(find_file, &place))
        return place;
    int file = open(*place.path ? place.path : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (!*place.path)
        place.path = program_invocation_name;
    if (file < 0)
        return place;
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    void *image = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (image != MAP_FAILED) {
        search_image(&place, image, size);
        munmap(image, size);
    }
    return place;
}

code_name symbols_name_function(const void *function) {
    code_place place = locate((uintptr_t)function);
    code_name name;
    if (*place.function)
        snprintf(name.text, sizeof name.text, "%s", place.function);
    else
        snprintf(name.text, sizeof name.text, "%s(+%#lx)", place.path, place.address);
    return name;
}

code_name symbols_name_call(const void *return_address) {
    code_place place = locate((uintptr_t)return_address - 1); /* which can be on the next line */
    code_name name;
    if (*place.function)
        snprintf(name.text, sizeof name.text, "%s(%s+%#lx) [+%#lx]", place.path, place.function,
                 place.into_function, place.address);
    else
        snprintf(name.text, sizeof name.text, "%s [+%#lx]", place.path, place.address);
    return name;
}

call_stack call_stack_current(void) {
    call_stack calls = {0};
#ifdef __GLIBC__
    calls.depth = backtrace(calls.frames, sizeof calls.frames / sizeof *calls.frames);
#endif
    return calls;
}

void call_stack_print(const call_stack *calls) {
    if (!calls->depth)
        fputs("  (this C library gives no backtraces)\n", stderr);
    for (int i = 1; i < calls->depth; i++) /* the first is call_stack_current */
        fprintf(stderr, "  %s\n", symbols_name_call(calls->frames[i]).text);
}

void call_stack_print_current(void) {
    call_stack calls = call_stack_current();
    call_stack_print(&calls);
}
