/* Runs of unused fields, against taking them one by one. */
#include "api/base/dictionary.h"
#include "api/input/csv/fields.h"
#include "api/input/scan/bytes.h"

#include <criterion/criterion.h>
#include <stdcountof.h>

Test(fields, a_run_ends_where_its_last_field_does)
{
    static const char *const usual[] = {",",         ",",     "0.125,",
                                        "\"a, b\",", "\"\",", "\"a\"\",\"\"\","};
    static const char *const odd[] = {"\"", " ", "x", "\n", "\r\n", "\"a\nb\","};
    size_t long_runs = 0;
    for (uint64_t trial = 1; trial <= 3000; trial++) {
        char text[1024 + BYTES_MARGIN] = {}, *end = text;
        for (uint64_t i = 0; i < trial % 100; i++) {
            const uint64_t random = dictionary_mix(dictionary_mix(trial << 8 | i)) >> 8;
            end = stpcpy(end, (random >> 16) % 25 ? usual[random % (1 + trial % countof(usual))]
                                                  : odd[random % countof(odd)]);
        }
        const char *expected = field_end(text, end, ',');
        for (size_t count = 1; count <= 110; count++) {
            if (fields_end(text, end, ',', count) != expected)
                cr_assert_fail("%zu fields of %s", count, text);
            long_runs += expected && expected - text > 128;
            expected = expected && *expected == ',' ? field_end(expected + 1, end, ',') : nullptr;
        }
    }
    cr_assert_gt(long_runs, 1000);
}
