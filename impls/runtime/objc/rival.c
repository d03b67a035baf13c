/* Another blocks runtime neither counts blocks as ours does nor retains what they capture. If the
 * program's calls reach that one, objects leak or die early. */
#include <arpool/detail/block.h>

#include <dlfcn.h>

#define ADVICE "Leave it out, or put arpool's libraries before it on the link line"

void arpool_block_is_foreign(const void *block) {
    arpool_fatal("block %p was copied by another blocks runtime, such as libBlocksRuntime. " ADVICE,
                 block);
}

/* Not _Block_copy: a program that takes a function's address can change what dlsym gives. */
__attribute__((constructor)) static void require_our_runtime(void) {
    void *in_use = dlsym(RTLD_DEFAULT, "_Block_object_assign");
    Dl_info file;
    if (in_use && in_use != (void *)_Block_object_assign && dladdr(in_use, &file))
        arpool_fatal("this program's blocks would use the runtime in %s. " ADVICE, file.dli_fname);
}
