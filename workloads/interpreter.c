#include "workloads/apps/lisp.h"

/* Each definition is a name and a value. P is the program, of the length of its list. */
static const char interpreter_source[] =
    /* Fibonacci */
    "(F (\\ (n) (? (< n 2) n (+ (F (- n 1)) (F (- n 2))))))"
    /* the range from a up to b */
    "(R (\\ (a b) (? (< a b) (: a (R (+ a 1) b)) ())))"
    /* map */
    "(M (\\ (f l) (? l (: (f (^ l)) (M f (_ l))) ())))"
    /* sum */
    "(S (\\ (l) (? l (+ (^ l) (S (_ l))) 0)))"
    /* a closure that adds k */
    "(A (\\ (k) (\\ (x) (+ x k))))"
    "(P (\\ (n) (S (M (A n) (M (\\ (x) (F (% x 9))) (R 0 n))))))";

static int interpreter_answer(int length) {
    static const int fibonacci[] = {0, 1, 1, 2, 3, 5, 8, 13, 21};
    int sum = 0;
    for (int x = 0; x < length; x++)
        sum += fibonacci[x % 9] + length;
    return sum;
}

static void interpreter_set_up(void *state, workload_task *task) {
    lisp_machine *self = state;
    self->task = task;
    void *pool = bench_push(task);
    const char *text = interpreter_source;
    for (const lisp_cell *each = lisp_read(self, &text); each; each = each->tail)
        self->globals[each->head->head->number] =
            arpool_retain(lisp_eval(self, each->head->tail->head, NULL));
    bench_pop(task, pool);
    self->made = task->deaths = 0;
}

WORKLOAD_TIMED uint64_t interpreter_run(void *state, workload_task *task, uint64_t iterations) {
    lisp_machine *self = state;
    int length = (int)task->param[0], answer = interpreter_answer(length);
    uint64_t before = self->made + self->returned;
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push(task);
        lisp_cell *operands = lisp_cons(self, lisp_number(self, length), NULL);
        lisp_cell *call = lisp_cons(self, lisp_new(self, LISP_SYMBOL, 'P', NULL, NULL), operands);
        const lisp_cell *result = lisp_eval(self, call, NULL);
        workload_require(result && result->number == answer, "the program gave a wrong answer");
        bench_pop(task, pool);
    }
    return self->made + self->returned - before;
}

static void interpreter_verify(void *state, workload_task *task) {
    fresh_require(((lisp_machine *)state)->made, task->deaths);
}

static void interpreter_tear_down(void *state, workload_task *task) {
    (void)task;
    lisp_machine *self = state;
    for (size_t i = 0; i < sizeof self->globals / sizeof *self->globals; i++)
        arpool_release(self->globals[i]);
}

static workload_demand interpreter_demand(const long *param) {
    const double ops_per_item = 110;
    return (workload_demand){.ops = ops_per_item * param[0], .depth = param[0] + 16};
}

WORKLOAD(interpreter) = {
    .name = "interpreter",
    .summary = "a small Lisp, with a pool for each call, maps over a list of `length` numbers",
    .params = PARAMS({"length", 100, 1, 2000}),
    .traits = WORKLOAD_IS_REALISTIC | WORKLOAD_NEEDS_POOL,
    .demand = interpreter_demand,
    .state_size = sizeof(lisp_machine),
    .set_up = interpreter_set_up,
    .run = interpreter_run,
    .verify = interpreter_verify,
    .tear_down = interpreter_tear_down,
};
