/* Builds, edits and serialises a document. Each stage has a pool for each record. Its names start
 * with `jsondoc`, since Jansson's start with `json`. */
#include "workloads/apps/values.h"

typedef struct {
    value_maker maker;
    document input;
    const document_token *next;
} jsondoc_state;

/* Only the records of the outermost array get pools of their own. */
static void *jsondoc_push_if(const jsondoc_state *self, bool is_outermost) {
    return is_outermost ? bench_push(self->maker.task) : NULL;
}

static void jsondoc_pop_if(const jsondoc_state *self, bool is_outermost, void *pool) {
    if (is_outermost)
        bench_pop(self->maker.task, pool);
}

WORKLOAD_TIMED void *jsondoc_build(jsondoc_state *self, bool is_outermost) {
    const document_token *token = self->next++;
    if (token->kind == DOCUMENT_STRING)
        return value_copy_text(&self->maker, token->text, token->number);
    if (token->kind == DOCUMENT_NUMBER)
        return value_new_number(&self->maker, token->number);
    value_container *container = value_new_container(&self->maker, token->kind);
    for (long left = token->number * (token->kind == DOCUMENT_DICTIONARY ? 2 : 1); left > 0;
         left--) {
        void *pool = jsondoc_push_if(self, is_outermost);
        value_append(container, jsondoc_build(self, false));
        jsondoc_pop_if(self, is_outermost, pool);
    }
    return container;
}

static value_string *jsondoc_label(value_maker *maker, const value_container *record) {
    const value_string *name = value_get(record, "name"),
                       *city = value_get(value_get(record, "address"), "city");
    value_string *label = value_new_string(maker, name->head.number + 1 + city->head.number);
    memcpy(label->bytes, name->bytes, name->head.number);
    label->bytes[name->head.number] = ' ';
    memcpy(label->bytes + name->head.number + 1, city->bytes, city->head.number);
    return label;
}

WORKLOAD_TIMED value_container *jsondoc_edit(value_maker *maker, const value_container *records) {
    value_container *kept = value_new_container(maker, DOCUMENT_ARRAY);
    for (long i = 0; i < records->head.number; i++) {
        value_container *record = (value_container *)records->items[i];
        if (((value_head *)value_get(record, "stock"))->number == 0)
            continue;
        void *pool = bench_push(maker->task);
        long price = ((value_head *)value_get(record, "price"))->number;
        value_replace(record, "price", value_new_number(maker, price + 1));
        value_remove(record, "stock");
        value_append(value_get(record, "tags"), value_copy_text(maker, "sale", strlen("sale")));
        value_append(record, value_copy_text(maker, "label", strlen("label")));
        value_append(record, jsondoc_label(maker, record));
        value_append(kept, record);
        bench_pop(maker->task, pool);
    }
    return kept;
}

static value_string *jsondoc_number_text(value_maker *maker, long number) {
    char digits[20], *end = digits + sizeof digits, *first = end;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    return value_copy_text(maker, first, end - first);
}

/* The documents hold no other character that needs it. */
static bool jsondoc_needs_escape(char byte) {
    return byte == '"' || byte == '\\' || byte == '\n';
}

static value_string *jsondoc_string_text(value_maker *maker, const value_string *string) {
    long escapes = 0;
    for (long i = 0; i < string->head.number; i++)
        escapes += jsondoc_needs_escape(string->bytes[i]);
    value_string *text = value_new_string(maker, string->head.number + escapes + 2);
    char *next = text->bytes;
    *next++ = '"';
    for (long i = 0; i < string->head.number; i++) {
        if (jsondoc_needs_escape(string->bytes[i]))
            *next++ = '\\';
        *next++ = string->bytes[i] == '\n' ? 'n' : string->bytes[i];
    }
    *next = '"';
    return text;
}

static value_string *jsondoc_join(value_maker *maker, const value_container *parts,
                                  bool is_dictionary) {
    long count = parts->head.number, length = count ? count + 1 : 2;
    for (long i = 0; i < count; i++)
        length += parts->items[i]->number;
    value_string *text = value_new_string(maker, length);
    char *next = text->bytes;
    *next++ = is_dictionary ? '{' : '[';
    for (long i = 0; i < count; i++) {
        memcpy(next, ((value_string *)parts->items[i])->bytes, parts->items[i]->number);
        next += parts->items[i]->number;
        *next++ = is_dictionary && i % 2 == 0 ? ':' : ',';
    }
    text->bytes[length - 1] = is_dictionary ? '}' : ']';
    return text;
}

WORKLOAD_TIMED value_string *jsondoc_text(jsondoc_state *self, const value_head *value,
                                          bool is_outermost) {
    if (value->kind == DOCUMENT_STRING)
        return jsondoc_string_text(&self->maker, (const value_string *)value);
    if (value->kind == DOCUMENT_NUMBER)
        return jsondoc_number_text(&self->maker, value->number);
    value_container *parts = value_new_container(&self->maker, DOCUMENT_ARRAY);
    for (long i = 0; i < value->number; i++) {
        void *pool = jsondoc_push_if(self, is_outermost);
        value_append(parts, jsondoc_text(self, ((const value_container *)value)->items[i], false));
        jsondoc_pop_if(self, is_outermost, pool);
    }
    return jsondoc_join(&self->maker, parts, value->kind == DOCUMENT_DICTIONARY);
}

WORKLOAD_TIMED uint64_t jsondoc_run(void *state, workload_task *task, uint64_t iterations) {
    jsondoc_state *self = state;
    long length = (long)strlen(self->input.answer);
    self->maker = (value_maker){task, 0};
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push(task);
        self->next = self->input.tokens;
        value_container *edited = jsondoc_edit(&self->maker, jsondoc_build(self, true));
        const value_string *text = jsondoc_text(self, &edited->head, true);
        workload_require(text->head.number == length &&
                             memcmp(text->bytes, self->input.answer, length) == 0,
                         "the edited document is not the one that Jansson writes");
        bench_pop(task, pool);
    }
    return self->maker.made;
}

static void jsondoc_set_up(void *state, workload_task *task) {
    ((jsondoc_state *)state)->input = document_new(task->param[0], task->seed);
}

static void jsondoc_tear_down(void *state, workload_task *task) {
    (void)task;
    document_free(&((jsondoc_state *)state)->input);
}

static workload_demand jsondoc_demand(const long *param) {
    const double objects_per_record = 50;
    return (workload_demand){objects_per_record * param[0], objects_per_record * param[0],
                             .depth = 2};
}

WORKLOAD(json) = {
    .name = "json",
    .summary = "builds, edits and serialises a document of `records` records",
    .params = PARAMS({"records", 200, 1, 1000000}),
    .traits = WORKLOAD_IS_REALISTIC | WORKLOAD_NEEDS_POOL,
    .demand = jsondoc_demand,
    .state_size = sizeof(jsondoc_state),
    .set_up = jsondoc_set_up,
    .run = jsondoc_run,
    .verify = fresh_verify,
    .tear_down = jsondoc_tear_down,
};
