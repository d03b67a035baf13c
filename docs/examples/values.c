#include <arpool/foreign.h>

/* The runtime's own object, with no arpool header. */
typedef struct {
    int count, number;
} value;

static inline void value_release(void *object) {
    value *self = object;
    if (--self->count == 0) {
        printf("freed %d\n", self->number);
        free(self);
    }
}

static value *value_with(int number) {
    value *made = malloc(sizeof *made);
    if (!made)
        abort();
    *made = (value){1, number};
    return arpool_autorelease_foreign(made, value_release);
}

int main(void) {
    arpool_token pool = arpool_push();
    int first = value_with(1)->number;
    printf("sum %d\n", first + value_with(2)->number);
    arpool_pop_foreign(pool, value_release);
}
