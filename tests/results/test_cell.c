#include "harness/results/cell.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static void numbers_read_as_people_save_them(void **state G_GNUC_UNUSED) {
    const struct {
        const char *cell;
        char mark;
        double number;
    } cases[] = {
        {"4.25", '.', 4.25},
        {"4,25", ',', 4.25},
        {"1.234", ',', 1234},
        {"1,234,567.5", '.', 1234567.5},
        {"1.234.567,5", ',', 1234567.5},
        {"1 234,5", ',', 1234.5},
        {"1\u202F234", ',', 1234},
        {"1'234.5", '.', 1234.5},
        {"1,5E+09", ',', 1.5e9},
        {".5", '.', 0.5},
        {"0.1234567890123456789", '.', 0.1234567890123456789},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double number;
        assert_true(cell_number(cases[i].cell, cases[i].mark, &number));
        assert_true(number == cases[i].number);
    }
}

static void other_text_is_not_a_number(void **state G_GNUC_UNUSED) {
    const char *cells[] = {"n/a",      "nan",       "inf",   "1e999", "0x10",
                           "4,25",     "0,250",     "1.2.3", "1 2",   "1,2345",
                           "1234,567", "1.234,567", "-",     ".",     "4 ns"};
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++) {
        double number;
        if (cell_number(cells[i], '.', &number))
            fail_msg("'%s' was read as %g", cells[i], number);
    }
}

static void only_some_numbers_show_their_decimal_mark(void **state G_GNUC_UNUSED) {
    assert_int_equal(cell_decimal_mark("0,250"), ',');
    assert_int_equal(cell_decimal_mark("1234.567"), '.');
    assert_int_equal(cell_decimal_mark("1.234.567"), ',');
    assert_int_equal(cell_decimal_mark("1,234.567"), '.');
    assert_int_equal(cell_decimal_mark("1,250"), 0);
    assert_int_equal(cell_decimal_mark("12"), 0);
}

static void text_stays_text_in_a_spreadsheet(void **state G_GNUC_UNUSED) {
    const char *cases[][2] = {{"flat", "flat"}, {"=1+1", "'=1+1"},  {"@a", "'@a"},
                              {"-a", "'-a"},    {" +a", "' +a"},    {"12e345", "'12e345"},
                              {"1-2", "'1-2"},  {"a;b", "\"a;b\""}, {"2nd", "2nd"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) line = g_string_new(NULL);
        cell_append_text(line, cases[i][0]);
        assert_string_equal(line->str, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_as_people_save_them),
        cmocka_unit_test(other_text_is_not_a_number),
        cmocka_unit_test(only_some_numbers_show_their_decimal_mark),
        cmocka_unit_test(text_stays_text_in_a_spreadsheet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
