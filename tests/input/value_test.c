/* Numbers against the C library, and labels by value. */
#include "api/base/number.h"
#include "api/input/scan/decimal.h"
#include "api/input/scan/decimal_avx2.h"
#include "api/table/label.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>
#include <stdcountof.h>
#include <stdio.h>
#include <stdlib.h>

typedef void converter(const numeral *scanned, size_t count);

static void check_value(const char *text, double found)
{
    double expected = strtod(text, nullptr);
    if (found != expected || !signbit(found) != !signbit(expected))
        cr_assert_fail("%s gave %a, not %a", text, found, expected);
}

static void check_numeral(const char *text)
{
    char padded[8 * BYTES_MARGIN] = {}, *at = padded + BYTES_MARGIN;
    memset(padded, '7', BYTES_MARGIN);
    char *end = stpcpy(at, text);
    double values[DECIMAL_QUEUE] = {NAN};
    if (number_parse(at, end, values) != end)
        cr_assert_fail("%s was not read to its end", text);
    check_value(text, values[0]);
    if (isinf(values[0]))
        return;

    converter *const converters[] = {decimal_convert, decimal_convert_portable};
    for (size_t i = 0; i < 2; i++) {
        numeral queue[1], *next = queue;
        values[0] = NAN;
        if (decimal_scan(at, (notation){.mark = '.'}, values, &next) != end)
            cr_assert_fail("%s was not scanned to its end", text);
        converters[i](queue, (size_t)(next - queue));
        check_value(text, values[0]);
    }

    values[0] = NAN;
    *end = ',';
    const char *start = at, *found_end;
    if (!decimal_read_batch(&(decimal_batch){&start, 1, '.', ',', &found_end, values})) {
        if (found_end != end)
            cr_assert_fail("%s was not read to its end in a batch", text);
        check_value(text, values[0]);
    }
}

Test(number, awkward_numerals_read_as_strtod_reads_them)
{
    static const char *const numerals[] = {
        "0",
        "-0.0",
        "0e999",
        "+.5",
        "5.",
        "007",
        "9007199254740993",
        "9007199254740992.5",
        "4503599627370497.5",
        "1.00000000000000011102230246251565404236316680908203125",
        "18446744073709551615",
        "18446744073709551616",
        "0.18446744073709551616",
        "0.000018439999999999999999",
        "1e23",
        "1e15",
        "1e16",
        "1e-48",
        "1e-49",
        "1e-64",
        "1e-65",
        "1e22",
        "4.9e-324",
        "2e-324",
        "1.7976931348623157e308",
        "1.8e308",
        "-1e999",
        "1e-999",
        "0.001e99999999999",
        "1000e-99999999999",
        "1e0000000000001",
        "9.9999999999999999999999",
        "99999999999999999999999",
        "99999999999999999999999e1",
        "99999999999999999999999e7",
        "1e8"};
    for (size_t i = 0; i < countof(numerals); i++)
        check_numeral(numerals[i]);
}

Test(number, random_numerals_read_as_strtod_reads_them)
{
    for (uint64_t i = 1; i <= 100000; i++) {
        uint64_t random = dictionary_mix(dictionary_mix(i));
        double value = ldexp((double)(int64_t)random, (int)(random % 1600) - 860);
        char text[128];
        snprintf(text, sizeof text, "%.*e", (int)(i % 21), value);
        check_numeral(text);
        snprintf(text, sizeof text, "%.*f", (int)(i % 27), fmod(value, 1e3));
        check_numeral(text);
        /* As near to half-way between two doubles as 19 digits get. */
        snprintf(text, sizeof text, "%.18Le", ((long double)value + nextafter(value, 0)) / 2);
        check_numeral(text);
        *number_format(text, value) = '\0';
        if (strtod(text, nullptr) != value)
            cr_assert_fail("%a printed as %s", value, text);
    }
}

Test(number, every_power_of_ten_reads_as_strtod_reads_it)
{
    for (int exponent = -330; exponent <= 310; exponent++) {
        for (uint64_t i = 1; i <= 40; i++) {
            uint64_t random = dictionary_mix(dictionary_mix(1000 * i + (uint64_t)(exponent + 330)));
            char text[128];
            snprintf(text, sizeof text, i % 2 ? "%.*fe%d" : "%.*fE%+03d", (int)(i % 20),
                     ldexp((double)random, -61), exponent);
            check_numeral(text);
        }
    }
}

Test(number, prints_the_shortest_form)
{
    static const struct {
        double value;
        const char *text;
    } forms[] = {{0.35, "0.35"},
                 {-0.0, "0"},
                 {0.001, "0.001"},
                 {0.0001, "1e-04"},
                 {0.00012, "0.00012"},
                 {-0.000012, "-1.2e-05"},
                 {2.5e-10, "2.5e-10"},
                 {1.5, "1.5"},
                 {-12.25, "-12.25"},
                 {0.1 + 0.2, "0.30000000000000004"},
                 {0x1p52 - 0.5, "4503599627370495.5"},
                 {DBL_TRUE_MIN, "5e-324"},
                 {1e6, "1000000"},
                 {0x1p53, "9007199254740992"},
                 {1.2345678901234567e20, "1.2345678901234567e+20"},
                 {-DBL_MIN, "-2.2250738585072014e-308"}};
    for (size_t i = 0; i < countof(forms); i++) {
        char text[NUMBER_MAX_LENGTH];
        *number_format(text, forms[i].value) = '\0';
        cr_assert_str_eq(text, forms[i].text);
    }
}

Test(label, spellings_of_one_value_are_one_label_and_values_are_ordered)
{
    static const char *const ascending[][6] = {
        {"-10000000000000001"},
        {"-10000000000000000", "-1e16"},
        {"0", "-0", "0.00", "0e5"},
        {"0.5", ".5", "5e-1"},
        {"1", "1.0", " 1e0", "+1", "001"},
        {"9007199254740992"},
        {"9007199254740993", "9007199254740993.0", "9.007199254740993e15",
         "0.09007199254740993E+17"},
        {"9999999999999999"},
        {"10000000000000000", "1e16", "100.e14"},
        {"false", "FALSE"},
        {"true", "True"},
        {"1e999"},
        {"Cat"},
        {"a z", "a\xC2\xA0z"},
        {"cat", "\xC2\xA0"
                "cat\t\xE3\x80\x80"},
        {"\xC3\xA9", "e\xCC\x81"},
    };
    limits bounds = limits_default();
    context ctx = {.limits = &bounds};
    label_set set = {};
    for (uint32_t i = 0, index; i < countof(ascending); i++) {
        for (const char *const *text = ascending[i]; *text; text++) {
            cr_assert(label_set_add(&ctx, &set, *text, strlen(*text), &index));
            cr_assert_eq(index, i, "%s", *text);
        }
        cr_assert_str_eq(set.items[i].text, ascending[i][0]);
        for (uint32_t j = 0; j < i; j++)
            cr_assert(label_compare(&set.items[j], &set.items[i]) < 0 &&
                      label_compare(&set.items[i], &set.items[j]) > 0);
    }
    label_set_free(&ctx, &set);
}

Test(label, folds_case_beyond_ascii)
{
    context ctx = {};
    char *folded = label_fold_case(&ctx, "Stra\xC3\x9F\xC3\x89", 8);
    cr_assert_str_eq(folded, "strass\xC3\xA9");
    context_free(&ctx, folded);
}

/* Which of the numbers in `text`, each with a semicolon after it, a batch leaves to its caller. */
static uint64_t left_by_batch(const char *text, size_t *count)
{
    char padded[(2 + DECIMAL_QUEUE) * BYTES_MARGIN] = {}, *at = padded + BYTES_MARGIN;
    const char *starts[DECIMAL_QUEUE], *ends[DECIMAL_QUEUE];
    double values[DECIMAL_QUEUE];
    stpcpy(at, text);
    for (*count = 0; *at; at = strchr(at, ';') + 1)
        starts[(*count)++] = at;
    uint64_t left = decimal_read_batch(&(decimal_batch){starts, *count, '.', ';', ends, values});
    for (size_t i = 0; i < *count; i++) {
        if (!(left >> i & 1)) {
            check_value(starts[i], values[i]);
            cr_assert_eq(ends[i], strchr(starts[i], ';'));
        }
    }
    return left;
}

Test(number, batches_take_the_plain_forms_and_no_others)
{
    size_t count;
    uint64_t left =
        left_by_batch("1.;.5;01;-;--1;+1;1e;1e-;1e-5x;1.5.5;0.5 ;1e-005;1,5;;x;", &count);
    cr_expect_eq(left, (UINT64_C(1) << count) - 1);
    if (left_by_batch("0.5;", &count))
        cr_skip_test("This processor has no vector code for batches.");
    cr_expect_eq(
        left_by_batch("0;-0.0;7;1e-7;-1.5e-00;1.5E-05;2.5e-48;0.1234567890123456789012;", &count),
        0);
}

Test(number, batches_of_any_size_read_as_strtod_reads_them)
{
    size_t count, taken = 0, total = 0;
    if (left_by_batch("0.5;", &count))
        cr_skip_test("This processor has no vector code for batches.");
    for (uint64_t size = 1, i = 0; size <= DECIMAL_QUEUE; size++) {
        char text[DECIMAL_QUEUE * 32], *end = text;
        for (uint64_t last = i + size; i < last; i++) {
            uint64_t random = dictionary_mix(dictionary_mix(i + 1));
            double value = ldexp((double)(int64_t)random, -60 - (int)(random % (4 * size)));
            end += sprintf(end, "%.*g;", (int)(1 + i % 23), value);
        }
        taken += size - (size_t)__builtin_popcountll(left_by_batch(text, &count));
        total += size;
        cr_assert_eq(count, size);
    }
    cr_expect_gt(taken, total / 2, "only those that a batch takes are checked");
}
