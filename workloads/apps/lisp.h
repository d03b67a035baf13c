/* A small Lisp on counted objects. Every constructor autoreleases, and every call has a pool.
 *
 * Null is the empty list, and false. A symbol is one letter or sign. `?` is if, `\` lambda, `:`
 * cons, `^` the head of a list and `_` its tail. An environment is a list of (symbol . value). */
#pragma once

#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

typedef enum { LISP_NUMBER, LISP_SYMBOL, LISP_PAIR, LISP_CLOSURE } lisp_kind;

/* A closure is a pair of its lambda's operands and its environment. */
typedef struct lisp_cell {
    fresh_object base;
    lisp_kind kind;
    int number; /* or a symbol's character */
    struct lisp_cell *head, *tail;
} lisp_cell;

typedef struct {
    workload_task *task;
    uint64_t made, returned;
    lisp_cell *globals[128]; /* by symbol */
} lisp_machine;

static void lisp_dealloc(void *object) {
    lisp_cell *self = object;
    fresh_dealloc(self);
    arpool_release(self->head);
    arpool_release(self->tail);
}

WORKLOAD_TIMED lisp_cell *lisp_new(lisp_machine *self, lisp_kind kind, int number, lisp_cell *head,
                                   lisp_cell *tail) {
    static const arpool_class cls = {"cell", sizeof(lisp_cell), .dealloc = lisp_dealloc};
    lisp_cell *cell = bench_new(self->task, &cls);
    cell->base.deaths = &self->task->deaths;
    cell->kind = kind;
    cell->number = number;
    cell->head = arpool_retain(head);
    cell->tail = arpool_retain(tail);
    self->made++;
    return bench_autorelease(self->task, cell);
}

static inline lisp_cell *lisp_number(lisp_machine *self, int number) {
    return lisp_new(self, LISP_NUMBER, number, NULL, NULL);
}

static inline lisp_cell *lisp_cons(lisp_machine *self, lisp_cell *head, lisp_cell *tail) {
    return lisp_new(self, LISP_PAIR, 0, head, tail);
}

/* Reads expressions up to the end of their list or of the text. A number is one digit. */
static lisp_cell *lisp_read(lisp_machine *self, const char **text) {
    *text += strspn(*text, " ");
    int first = (unsigned char)**text;
    *text += first != '\0';
    if (first == '\0' || first == ')')
        return NULL;
    lisp_cell *head = first == '(' ? lisp_read(self, text)
                      : first >= '0' && first <= '9'
                          ? lisp_number(self, first - '0')
                          : lisp_new(self, LISP_SYMBOL, first, NULL, NULL);
    return lisp_cons(self, head, lisp_read(self, text));
}

static inline lisp_cell *lisp_look_up(const lisp_machine *self, int symbol,
                                      lisp_cell *environment) {
    for (; environment; environment = environment->tail)
        if (environment->head->head->number == symbol)
            return environment->head->tail;
    return self->globals[symbol];
}

static lisp_cell *lisp_eval(lisp_machine *self, lisp_cell *expression, lisp_cell *environment);

WORKLOAD_TIMED lisp_cell *lisp_call(lisp_machine *self, lisp_cell *call, lisp_cell *environment) {
    void *pool = bench_push(self->task);
    const lisp_cell *closure = lisp_eval(self, call->head, environment);
    workload_require(closure && closure->kind == LISP_CLOSURE, "a function has been overwritten");
    lisp_cell *inner = closure->tail, *operand = call->tail;
    for (lisp_cell *name = closure->head->head; name; name = name->tail, operand = operand->tail) {
        lisp_cell *value = lisp_eval(self, operand->head, environment);
        inner = lisp_cons(self, lisp_cons(self, name->head, value), inner);
    }
    lisp_cell *result = arpool_retain(lisp_eval(self, closure->head->tail->head, inner));
    bench_pop(self->task, pool);
    self->returned += result != NULL;
    return bench_autorelease(self->task, result);
}

static inline lisp_cell *lisp_binary(lisp_machine *self, int sign, lisp_cell *left,
                                     lisp_cell *right) {
    if (sign == ':')
        return lisp_cons(self, left, right);
    workload_require(left && right, "a number has been overwritten");
    if (sign == '<')
        return left->number < right->number ? left : NULL;
    return lisp_number(self, sign == '+'   ? left->number + right->number
                             : sign == '-' ? left->number - right->number
                                           : left->number % right->number);
}

WORKLOAD_TIMED lisp_cell *lisp_eval(lisp_machine *self, lisp_cell *expression,
                                    lisp_cell *environment) {
    if (!expression || expression->kind == LISP_NUMBER)
        return expression;
    if (expression->kind == LISP_SYMBOL)
        return lisp_look_up(self, expression->number, environment);
    int sign = expression->head->kind == LISP_SYMBOL ? expression->head->number : 0;
    lisp_cell *operands = expression->tail, *first;
    switch (sign) {
    case '\\':
        return lisp_new(self, LISP_CLOSURE, 0, operands, environment);
    case '?':
        first = lisp_eval(self, operands->head, environment);
        return lisp_eval(self, (first ? operands->tail : operands->tail->tail)->head, environment);
    case '^':
    case '_':
        first = lisp_eval(self, operands->head, environment);
        workload_require(first, "a list has been overwritten");
        return sign == '^' ? first->head : first->tail;
    case ':':
    case '<':
    case '+':
    case '-':
    case '%':
        first = lisp_eval(self, operands->head, environment);
        return lisp_binary(self, sign, first, lisp_eval(self, operands->tail->head, environment));
    default:
        return lisp_call(self, expression, environment);
    }
}
