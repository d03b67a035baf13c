#include "harness/model/axes.h"

#include "harness/support/message.h"
#include "harness/support/values.h"

#define KEYWORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

const axis_info axes[AXIS_COUNT] = {
    [AXIS_WORKLOAD] = {"workload", AXIS_REQUIRED, .kind = VALUE_KEYWORD, .first = "mix"},
    [AXIS_PARAMS] = {"params", AXIS_REQUIRED, .kind = VALUE_NAME},
    [AXIS_COUNTING] = {"counting", AXIS_REQUIRED | AXIS_IS_LIST, VALUE_KEYWORD, "%s", "plain",
                       "plain,atomic,biased", "Kinds of reference count (default: plain)",
                       .keywords = KEYWORDS("atomic", "plain", "biased")},
    [AXIS_ALLOCATOR] = {"allocator", AXIS_REQUIRED | AXIS_IS_LIST, VALUE_KEYWORD, "%s",
                        SANITIZED ? "system" : "jemalloc", "jemalloc,system,mimalloc,nursery",
                        "Allocators (default: jemalloc)",
                        .keywords = KEYWORDS("jemalloc", "system", "nursery", "mimalloc")},
    [AXIS_THREADS] = {"threads", AXIS_REQUIRED | AXIS_IS_LIST, VALUE_WHOLE, "%s threads", "1",
                      "1,2", "Thread counts, or sweep (a suite's default; otherwise 1)", .min = 1,
                      .max = 4096},
    [AXIS_HOST] = {"host", AXIS_REQUIRED | AXIS_CONDITION, VALUE_NAME, .label = "on %s"},
    [AXIS_PIN] = {"pin", AXIS_CONDITION, VALUE_KEYWORD, "pin %s", "spread", "POLICY",
                  .help = "spread (default), compact, none, or CPUs such as 0,2-3"},
    [AXIS_MIN_TIME] = {"min_time", AXIS_CONDITION, VALUE_SECONDS, "samples of %s s", "0.003",
                       "SECONDS", "The timed part of a sample (default: 0.003)", .min = 1e-4,
                       .max = 3600},
    [AXIS_SLICE] = {"slice", AXIS_CONDITION, VALUE_SECONDS, "slices of %s s", "0.0001", "SECONDS",
                    "How long a contender runs before the next has its turn (default: 0.0001)",
                    .min = 1e-5, .max = 3600},
    [AXIS_DEBUG] = {"debug", AXIS_CONDITION, VALUE_KEYWORD, "debug %s", "off", "MODES",
                    .help = "Debug modes, joined by + (default: those of ARPOOL_DEBUG, or off)"},
    [AXIS_IMPL] = {"impl", AXIS_OF_CONTENDER | AXIS_REQUIRED, .kind = VALUE_NAME},
    [AXIS_BINDING] = {"binding", AXIS_OF_CONTENDER | AXIS_REQUIRED | AXIS_IS_LIST, VALUE_KEYWORD,
                      NULL, "inline,call", "inline,call",
                      "How the workloads reach the pool (default: both)",
                      .keywords = KEYWORDS("inline", "call")},
    [AXIS_BUILD] = {"build", AXIS_OF_CONTENDER | AXIS_CONDITION, .kind = VALUE_NAME},
    [AXIS_PLUGIN] = {"plugin", AXIS_OF_CONTENDER | AXIS_CONDITION, .kind = VALUE_NAME},
};

const char *const allocator_libraries[] = {[ALLOCATOR_JEMALLOC] = "libjemalloc.so.2",
                                           [ALLOCATOR_SYSTEM] = "",
                                           [ALLOCATOR_NURSERY] =
                                               SANITIZED ? "" : "libjemalloc.so.2",
                                           [ALLOCATOR_MIMALLOC] = "libmimalloc.so.2"};

axis_set axes_with(unsigned flag) {
    axis_set set = 0;
    for (axis each = 0; each < AXIS_COUNT; each++)
        if (axes[each].flags & flag)
            set |= AXIS_BIT(each);
    return set;
}

const char *axis_key(axis which) {
    g_autofree char *key = g_strdelimit(g_strdup(axes[which].name), "_", '-');
    return g_intern_string(key);
}

axis axis_with_key(const char *key) {
    axis each = 0;
    while (each < AXIS_COUNT && !(axes[each].help && g_str_equal(axis_key(each), key)))
        each++;
    return each;
}

const char *axis_value(axis which, const char *text) {
    static GHashTable *known[AXIS_COUNT];
    if (!text || !*text)
        return NULL;
    if (!known[which])
        known[which] = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *folded = g_ascii_strdown(text, -1);
    char *value = g_hash_table_lookup(known[which], folded);
    if (!value) {
        value = g_strdup(axes[which].kind == VALUE_NAME ? text : folded);
        g_hash_table_insert(known[which], g_steal_pointer(&folded), value);
    } else if (strcmp(text, value) > 0) {
        memcpy(value, text, strlen(value) + 1); /* lower case wins, whichever came first */
    }
    return value;
}

const char *axis_number(axis which, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return axis_value(which, g_ascii_formatd(text, sizeof text, "%.10g", number));
}

const char *axis_parse(axis which, const char *text, const char *origin) {
    const axis_info *info = &axes[which];
    if (info->kind == VALUE_WHOLE)
        return axis_number(which, whole_number(text, info->min, info->max, origin));
    if (info->kind == VALUE_SECONDS)
        return axis_number(which, real_number(text, info->min, info->max, "seconds", origin));
    if (info->keywords)
        choose(info->name, text, info->keywords, origin);
    if (!*text || !g_utf8_validate(text, -1, NULL))
        refuse("%s has no value, or one that is not UTF-8", origin);
    g_autofree char *joined = g_strdelimit(g_strdup(text), LIST_SEPARATORS, '+'); /* one word */
    return axis_value(which, joined);
}
