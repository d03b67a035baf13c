#include "harness/results/writer.h"
#include "harness/support/message.h"

#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static char *path;

static int remove_results(void **state G_GNUC_UNUSED) {
    unlink(path);
    return 0;
}

static result_row example(int round, const char *impl) {
    result_row row = result_row_blank();
    row.setup = (setup){{[AXIS_IMPL] = impl,
                         [AXIS_BINDING] = "call",
                         [AXIS_WORKLOAD] = "fill",
                         [AXIS_THREADS] = "2"}};
    row.status = RESULT_OK;
    row.cpus = "0 1";
    row.round = round;
    row.metrics[METRIC_OPS] = 9007199254740991;
    row.metrics[METRIC_COST] = 1.25;
    row.metrics[metric_named("pool_kept_bytes")] = 0;
    row.thread_shares = "0.5 0.5";
    return row;
}

static void append(result_writer *writer, int round, const char *impl) {
    result_row row = example(round, impl);
    assert_true(result_writer_append(writer, &row));
}

static char *contents(void) {
    char *text;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static char *write_rounds(int count) {
    result_writer *writer = result_writer_create(path);
    for (int round = 1; round <= count; round++)
        append(writer, round, "two,\nlines");
    result_writer_close(writer);
    return contents();
}

static void count_row(const result_row *row, void *count) {
    assert_int_equal(row->round, ++*(int *)count);
}

static void create(void) {
    result_writer_close(result_writer_create(path));
}

static void resume(void) {
    result_writer_close(result_writer_resume(path, count_row, &(int){0}));
}

static void assert_refused_and_untouched(void (*action)(void)) {
    g_autofree char *before = contents();
    fflush(NULL);
    if (fork() == 0) {
        action();
        _exit(EXIT_DONE);
    }
    int status;
    wait(&status);
    assert_int_equal(WEXITSTATUS(status), EXIT_BAD_INPUT);
    g_autofree char *after = contents();
    assert_string_equal(before, after);
}

static void check_row(const result_row *row, void *names) {
    assert_string_equal(row->setup.of[AXIS_IMPL], ((char **)names)[(int)row->round - 1]);
    assert_string_equal(row->cpus, "0 1");
    assert_true(row->metrics[METRIC_OPS] == 9007199254740991 && row->metrics[METRIC_COST] == 1.25);
    assert_true(row->metrics[metric_named("pool_kept_bytes")] == 0);
    assert_true(isnan(row->metrics[metric_named("pool_peak_bytes")]));
    g_clear_pointer(&((char **)names)[(int)row->round - 1], g_free);
}

static void any_name_survives_the_file(void **state G_GNUC_UNUSED) {
    const char *pieces[] = {"=", "'", "\"", ",", ";", " ", "\t", "\n", "1", "e", "-", "é", "@"};
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    char *names[2000];
    result_writer *writer = result_writer_create(path);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        GString *name = g_string_new(NULL);
        for (size_t length = 0; length <= i % 5; length++)
            g_string_append(name, pieces[g_rand_int_range(chance, 0, G_N_ELEMENTS(pieces))]);
        names[i] = g_string_free(name, FALSE);
        append(writer, (int)i + 1, names[i]);
    }
    result_writer_close(writer);
    result_writer_close(result_writer_resume(path, check_row, names));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_null(names[i]);
}

static void results_are_never_overwritten(void **state G_GNUC_UNUSED) {
    g_free(write_rounds(1));
    assert_refused_and_untouched(create);
}

static void a_file_cut_in_any_row_resumes_to_the_same_bytes(void **state G_GNUC_UNUSED) {
    g_autofree char *whole = write_rounds(2);
    for (size_t length = strcspn(whole, "\n") + 1; length <= strlen(whole); length++) {
        assert_true(g_file_set_contents_full(path, whole, length, 0, 0666, NULL));
        int finished = 0;
        result_writer *writer = result_writer_resume(path, count_row, &finished);
        while (finished < 2)
            append(writer, ++finished, "two,\nlines");
        result_writer_close(writer);
        g_autofree char *completed = contents();
        assert_string_equal(completed, whole);
    }
}

static void another_layout_is_not_resumed(void **state G_GNUC_UNUSED) {
    g_autofree char *whole = write_rounds(2);
    assert_true(g_file_set_contents(path, g_strdelimit(whole, ",", ';'), -1, NULL));
    assert_refused_and_untouched(resume);
    assert_true(g_file_set_contents(path, "my notes, without a newline", -1, NULL));
    assert_refused_and_untouched(resume);
}

static void a_file_in_use_is_not_resumed(void **state G_GNUC_UNUSED) {
    result_writer *writer = result_writer_create(path);
    assert_refused_and_untouched(resume);
    result_writer_close(writer);
}

static void a_full_disk_leaves_no_partial_row(void **state G_GNUC_UNUSED) {
    result_writer *writer = result_writer_create(path);
    append(writer, 1, "flat");
    g_autofree char *before = contents();
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){strlen(before) + 10, usual.rlim_max});
    result_row row = example(2, "flat");
    bool written = result_writer_append(writer, &row);
    setrlimit(RLIMIT_FSIZE, &usual);
    result_writer_close(writer);
    assert_false(written);
    g_autofree char *after = contents();
    assert_string_equal(after, before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(any_name_survives_the_file, remove_results),
        cmocka_unit_test_teardown(results_are_never_overwritten, remove_results),
        cmocka_unit_test_teardown(a_file_cut_in_any_row_resumes_to_the_same_bytes, remove_results),
        cmocka_unit_test_teardown(another_layout_is_not_resumed, remove_results),
        cmocka_unit_test_teardown(a_file_in_use_is_not_resumed, remove_results),
        cmocka_unit_test_teardown(a_full_disk_leaves_no_partial_row, remove_results),
    };
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    path = g_build_filename(folder, "results.csv", NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rmdir(folder);
    return failures;
}
