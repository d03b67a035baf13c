/* Linked into copy number LAYOUT of a library, to move its code and the thread-local variables of
 * what is loaded after it. Nine cache lines a step reach every eighth of a page, and every line of
 * half a kilobyte. The linker puts the cold section first. */
#define TEXT_(number) #number
#define TEXT(number) TEXT_(number)

__asm__(".pushsection .text.unlikely, \"ax\"\n.fill 9 * 64 * " TEXT(LAYOUT) "\n.popsection");

__attribute__((used)) static char *thread_padding(void) {
    static _Thread_local char padding[8 * (1 + LAYOUT)] __attribute__((aligned(8)));
    return padding;
}
