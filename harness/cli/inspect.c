#include "harness/cli/command.h"
#include "harness/support/message.h"
#include "harness/trace/describe.h"
#include "harness/trace/load.h"

enum { BAR_WIDTH = 40 };

extern const command inspect_command;

static json_int_t integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static void print_histogram(const char *title, const json_t *bins, json_int_t total) {
    if (total == 0)
        return;
    printf("\n%s\n", title);
    for (size_t i = 0; i < json_array_size(bins); i++) {
        const json_t *bin = json_array_get(bins, i);
        json_int_t low = integer(bin, "low"), high = integer(bin, "high");
        json_int_t count = integer(bin, "count");
        g_autofree char *range =
            low == high ? g_strdup_printf("%lld", low) : g_strdup_printf("%lld-%lld", low, high);
        g_autofree char *bar = g_strnfill((BAR_WIDTH * count + total / 2) / total, '#');
        printf("%17s %10lld %5.1f%%%s%s\n", range, count, 100.0 * count / total, *bar ? " " : "",
               bar);
    }
}

static void print_table(const json_t *about) {
    static const struct {
        const char *label, *key;
    } counts[] = {
        {"bytes", "bytes"},
        {"events", "events"},
        {"threads", "threads"},
        {"pools", "pools"},
        {"greatest depth", "max_depth"},
        {"autoreleases", "autoreleases"},
        {"  of an object still pending", "repeats"},
        {"  during a drain", "during_drains"},
    };
    puts(json_string_value(json_object_get(about, "name")));
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        printf("  %-30s %10lld\n", counts[i].label, integer(about, counts[i].key));
    const char *look_back;
    json_t *share;
    json_object_foreach (json_object_get(about, "coalesced"), look_back, share) {
        printf("    coalesced by look-back %-5s %9.1f%%\n", look_back,
               100 * json_real_value(share));
    }
    print_histogram("Pools by size", json_object_get(about, "pool_sizes"), integer(about, "pools"));
    print_histogram("Pools by depth", json_object_get(about, "depths"), integer(about, "pools"));
    print_histogram("Repeats by distance", json_object_get(about, "repeat_distances"),
                    integer(about, "repeats"));
}

static int inspect(int argc, char **argv) {
    static const char *const formats[] = {"table", "json", NULL};
    g_autofree char *format = NULL;
    const GOptionEntry options[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, "table (the default) or json", "FORMAT"},
        G_OPTION_ENTRY_NULL};
    g_auto(GStrv) files = command_parse(&inspect_command, options, argc, argv);
    bool as_json = format && choose("format", format, formats, NULL) == 1;
    if (g_strv_length(files) != 1)
        refuse("inspect takes one trace file. See 'poolbench inspect --help'.");

    g_autoptr(trace) loaded = trace_load(files[0]);
    trace_mention_truncation(loaded, files[0]);
    g_autofree char *name = trace_name(loaded, files[0]);
    json_auto_t *about = trace_describe(loaded, name);
    if (as_json) {
        json_dumpf(about, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        putchar('\n');
    } else {
        print_table(about);
    }
    return EXIT_DONE;
}

const command inspect_command = {
    "inspect", "FILE", "Describe a trace: pool sizes, depth, repeats and coalescing", inspect};
