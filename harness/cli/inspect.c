#include "harness/cli/command.h"
#include "harness/support/message.h"
#include "harness/support/values.h"
#include "harness/trace/load.h"

enum { BAR_WIDTH = 40 };

extern const command inspect_command;

static json_int_t integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static void print_histogram(const char *title, const json_t *bins) {
    json_int_t total = 0;
    for (size_t i = 0; i < json_array_size(bins); i++)
        total += integer(json_array_get(bins, i), "count");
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

static void print_figure(const char *label, const json_t *value, bool is_share) {
    if (json_is_string(value))
        printf("  %-30s %10s\n", label, json_string_value(value));
    else if (json_is_integer(value))
        printf("  %-30s %10lld\n", label, json_integer_value(value));
    else if (json_is_real(value) && is_share)
        printf("  %-30s %9.1f%%\n", label, 100 * json_real_value(value));
    else if (json_is_real(value))
        printf("  %-30s %10.3f\n", label, json_real_value(value));
}

static void print_figures(const json_t *about) {
    static const struct {
        const char *label, *key;
        const char *part; /* of that member, if it is an object */
        bool is_share;
    } figures[] = {
        {"bytes", .key = "bytes"},
        {"events", .key = "events"},
        {"threads", .key = "threads"},
        {"seconds of CPU time", .key = "cpu_seconds"},
        {"pool", .key = "pool"},
        {"allocator", .key = "allocator"},
        {"pools", .key = "pools"},
        {"greatest depth", .key = "max_depth"},
        {"autoreleases", .key = "autoreleases"},
        {"  of an object still pending", .key = "repeats"},
        {"  during a drain", .key = "during_drains"},
        {"  coalesced by look-back 1", "coalesced", "1", true},
        {"  coalesced by look-back 4", "coalesced", "4", true},
        {"  the object's last reference", "last_reference_share", .is_share = true},
        {"objects", .key = "objects"},
        {"  used by several threads", .key = "cross_thread_objects"},
        {"  most bytes alive", .key = "peak_live_bytes"},
        {"retains", .key = "retains"},
        {"releases, besides the pools'", .key = "releases"},
        {"deaths", .key = "deaths"},
        {"  inside a drain", .key = "deaths_in_drains"},
        {"  caused by a dealloc", .key = "deaths_by_deallocs"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        const json_t *value = json_object_get(about, figures[i].key);
        print_figure(figures[i].label,
                     figures[i].part ? json_object_get(value, figures[i].part) : value,
                     figures[i].is_share);
    }
}

static void print_heaviest_pools(const json_t *pools, double peak_bytes) {
    if (json_array_size(pools))
        printf("\nPools that hold the most dying bytes, where one more pool would help most\n"
               "%10s %6s %5s %17s %10s %12s %8s\n",
               "pool", "thread", "depth", "part of the run", "deaths", "bytes", "of peak");
    for (size_t i = 0; i < json_array_size(pools); i++) {
        const json_t *pool = json_array_get(pools, i);
        printf("%10lld %6lld %5lld %6.1f%% to %5.1f%% %10lld %12lld %7.1f%%\n",
               integer(pool, "pool"), integer(pool, "thread"), integer(pool, "depth"),
               100 * member_number(pool, "opened"), 100 * member_number(pool, "drained"),
               integer(pool, "deaths"), integer(pool, "dying_bytes"),
               100 * member_number(pool, "dying_bytes") / peak_bytes);
    }
}

static void print_table(const json_t *about) {
    bool has_deaths = json_is_true(json_object_get(about, "has_deaths"));
    printf("%s%s\n", member_text(about, "name"), has_deaths ? "" : ", which has no deaths");
    print_figures(about);
    print_histogram("Pools by size", json_object_get(about, "pool_sizes"));
    print_histogram("Pools by depth", json_object_get(about, "depths"));
    print_histogram("Repeats by distance", json_object_get(about, "repeat_distances"));
    print_histogram("Objects by size in bytes", json_object_get(about, "object_sizes"));
    print_histogram("Deaths by lifetime, in objects made meanwhile",
                    json_object_get(about, "lifetimes"));
    print_heaviest_pools(json_object_get(about, "heaviest_pools"),
                         member_number(about, "peak_live_bytes"));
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

    json_auto_t *about = trace_load_description(files[0]);
    if (as_json) {
        json_dumpf(about, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        putchar('\n');
    } else {
        print_table(about);
    }
    return EXIT_DONE;
}

const command inspect_command = {
    "inspect", "FILE", "Describe a trace: its pools, and how its objects live and die", inspect};
