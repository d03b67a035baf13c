#include "workloads/apps/document.h"

#include "workloads/support/objects.h"

#include <jansson.h>

static const char *any_word(uint64_t *random) {
    static const char *const words[] = {"oak",    "granite", "harbour",    "z\\u00fcrich",
                                        "copper", "fern",    "lighthouse", "\\\"new\\\"",
                                        "mill",   "a\\\\b",  "meadow",     "two\\nlines"};
    return words[workload_random(random) % (sizeof words / sizeof *words)];
}

static void print_words(FILE *out, const char *between, unsigned most, uint64_t *random) {
    for (unsigned left = 1 + workload_random(random) % most; left > 0; left--)
        fprintf(out, "%s%s", any_word(random), left > 1 ? between : "");
}

static void print_record(FILE *out, long id, uint64_t *random) {
    fprintf(out, "{\"id\": %ld, \"price\": %d, ", id, (int)(workload_random(random) % 100000));
    fprintf(out, "\"stock\": %d, \"name\": \"", (int)(workload_random(random) % 8));
    print_words(out, " ", 3, random);
    fputs("\", \"tags\": [\"", out);
    print_words(out, "\", \"", 5, random);
    fprintf(out, "\"], \"address\": {\"city\": \"%s\", \"street\": \"", any_word(random));
    print_words(out, " ", 2, random);
    fputs("\"}, \"note\": \"", out);
    print_words(out, " ", 12, random);
    fputs("\"}", out);
}

static json_t *parse_records(long records, uint64_t seed) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    workload_require(out, "out of memory");
    for (long id = 0; id < records; id++) {
        fputc(id ? ',' : '[', out);
        print_record(out, id, &seed);
    }
    fputc(']', out);
    fclose(out);
    json_error_t error;
    json_t *parsed = json_loads(text, 0, &error);
    workload_require(parsed, "%s", error.text);
    free(text);
    return parsed;
}

/* Only counts them while there is no array. */
static void add_token(document *self, document_kind kind, size_t number, const char *text) {
    if (self->tokens)
        self->tokens[self->token_count] = (document_token){
            kind, number, text ? memcpy(workload_array(number + 1, 1), text, number) : NULL};
    self->token_count++;
}

static void add_tokens(document *self, json_t *value) {
    if (json_is_string(value)) {
        add_token(self, DOCUMENT_STRING, json_string_length(value), json_string_value(value));
    } else if (json_is_integer(value)) {
        add_token(self, DOCUMENT_NUMBER, json_integer_value(value), NULL);
    } else if (json_is_array(value)) {
        add_token(self, DOCUMENT_ARRAY, json_array_size(value), NULL);
        for (size_t i = 0; i < json_array_size(value); i++)
            add_tokens(self, json_array_get(value, i));
    } else {
        add_token(self, DOCUMENT_DICTIONARY, json_object_size(value), NULL);
        const char *key;
        json_t *member;
        json_object_foreach (value, key, member) {
            add_token(self, DOCUMENT_STRING, strlen(key), key);
            add_tokens(self, member);
        }
    }
}

static char *edited_text(const json_t *records) {
    json_auto_t *kept = json_array();
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i), *tags;
        const char *name, *city;
        int price, stock;
        json_unpack(record, "{si si ss so s{ss}}", "price", &price, "stock", &stock, "name", &name,
                    "tags", &tags, "address", "city", &city);
        if (stock == 0)
            continue;
        json_object_set_new(record, "price", json_integer(price + 1));
        json_object_del(record, "stock");
        json_array_append_new(tags, json_string("sale"));
        json_object_set_new(record, "label", json_sprintf("%s %s", name, city));
        json_array_append(kept, record);
    }
    return json_dumps(kept, JSON_COMPACT);
}

document document_new(long records, uint64_t seed) {
    json_auto_t *parsed = parse_records(records, seed);
    document counted = {0};
    add_tokens(&counted, parsed);
    document self = {.tokens = workload_array(counted.token_count, sizeof(document_token))};
    add_tokens(&self, parsed);
    self.answer = edited_text(parsed);
    workload_require(self.answer, "out of memory");
    return self;
}

void document_free(document *self) {
    for (size_t i = 0; i < self->token_count; i++)
        free(self->tokens[i].text);
    free(self->tokens);
    free(self->answer);
}
