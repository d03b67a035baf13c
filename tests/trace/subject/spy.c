/* A pool that appends the start of what each process asks of it to the file $SPY_LOG:
 *
 *   (  a push      [..]  a pop      a-z  an autorelease of a live object      *  of any other
 */
#include <arpool/plugin.h>

#include <stdio.h>

static _Thread_local void **entries;
static _Thread_local size_t count, capacity;

static void note(int letter) {
    static _Thread_local int written;
    if (written++ > 100)
        return;
    FILE *log = fopen(getenv("SPY_LOG"), "a");
    fputc(letter, log);
    fclose(log);
}

static int letter_of(void *object) {
    static _Thread_local void *known[26];
    if (strcmp(arpool_class_of(object)->name, "live") != 0)
        return '*';
    int i = 0;
    while (i < 25 && known[i] && known[i] != object)
        i++;
    known[i] = object;
    return 'a' + i;
}

static void *push(void) {
    note('(');
    return (void *)(count + 1);
}

static void autorelease(void *object) {
    note(letter_of(object));
    if (count == capacity) {
        capacity = 2 * capacity + 16;
        entries = realloc(entries, capacity * sizeof *entries);
    }
    entries[count++] = object;
}

static void pop(void *token) {
    note('[');
#ifdef LATE /* leaves a replay's objects to the pop after this one */
    static _Thread_local bool was_late;
    if (count && strcmp(arpool_class_of(entries[count - 1])->name, "recorded") == 0 &&
        (was_late = !was_late))
        return;
#endif
    while (count >= (size_t)token)
        arpool_release(entries[--count]);
    note(']');
}

const arpool_plugin arpool_plugin_entry = {
    .abi = ARPOOL_PLUGIN_ABI, .name = "spy", .push = push, .autorelease = autorelease, .pop = pop};
