/* Columns of times. The expected instants are those of Python's datetime. */
#include "api/time/moment.h"
#include "api/time/settle.h"
#include "tests/input/example.h"

#include <criterion/criterion.h>
#include <stdcountof.h>
#include <stdio.h>
#include <time.h>

static constexpr instant EIGHT_O_CLOCK = 1801382400000; /* on 2027-01-31, a Sunday */

static instant read_alone(const char *text)
{
    double cell;
    size_t culprit;
    time_form form = date_text_read(text, strlen(text), &cell);
    return form && !times_settle(&cell, 1, form, TIMES_AUTO, &culprit) ? (instant)cell : -1;
}

Test(times, are_read_as_programs_and_spreadsheets_write_them)
{
    static const char *const spellings[] = {"2027-01-31T08:00:00Z",
                                            "2027-01-31 08:00:00",
                                            "2027-01-31t08:00z",
                                            "2027-01-31T08",
                                            "2027-01-31T08:00:00.000999999Z",
                                            "2027-01-31T08:00:00,0",
                                            "2027-01-31 09:00:00+01:00",
                                            "2027-01-31T13:30:00+0530",
                                            "2027-01-30 23:00:00-09",
                                            "2027-01-31 09:00:00 +0100",
                                            "2027-01-31 08:00:00 UTC",
                                            "2027-01-31 10:00 GMT+2",
                                            "20270131T080000Z",
                                            "20270131T0900+01",
                                            "2027-01-31T03:00-05:00[America/New_York]",
                                            "2027/1/31 8:00",
                                            "2027.01.31 08:00",
                                            "31-Jan-27 8:00",
                                            "31 January 2027 08:00",
                                            "Jan 31, 2027, 8:00 AM",
                                            "31JAN2027 08:00",
                                            "Sun, 31 Jan 2027 08:00:00 GMT",
                                            "Sunday, January 31, 2027 8:00:00\u202Fam",
                                            "1/31/27 8:00 AM",
                                            "31/01/2027 08:00",
                                            "31.1.2027 8:00:00",
                                            "31-01-2027 08:00"};
    for (size_t i = 0; i < countof(spellings); i++)
        cr_expect_eq(read_alone(spellings[i]), EIGHT_O_CLOCK, "%s", spellings[i]);
    cr_expect_eq(read_alone("2027-01-31"), EIGHT_O_CLOCK - 8 * HOUR_MS);
    cr_expect_eq(read_alone("1/31/2027 12:00 AM"), EIGHT_O_CLOCK - 8 * HOUR_MS);
    cr_expect_eq(read_alone("1/31/2027 12:00 PM"), EIGHT_O_CLOCK + 4 * HOUR_MS);
    cr_expect_eq(read_alone("2027-01-30T24:00:00"), EIGHT_O_CLOCK - 8 * HOUR_MS);
    cr_expect_eq(read_alone("2027-01-31T07:59:60Z"), EIGHT_O_CLOCK - 1);
    cr_expect_eq(read_alone("2027-01-31T08:00:00.25"), EIGHT_O_CLOCK + 250);
}

Test(times, that_do_not_exist_or_lack_a_zone_are_not_read)
{
    static const char *const texts[] = {"2027-02-29",
                                        "2100-02-29T00:00:00Z",
                                        "2027-13-01T00:00:00Z",
                                        "2027-01-31T24:00:01Z",
                                        "2027-01-31T08:60:00Z",
                                        "0000-01-01",
                                        "2027-01-31 08:00 CST",
                                        "2027-01-31T",
                                        "08:00:00",
                                        "2027-01-31-08",
                                        "2027-01-31 08",
                                        "1/31/2027 13:00 PM",
                                        "1/31/2027 8:00 +01:00",
                                        "2027-01/31",
                                        "2027-01-31T08:00:00+25:00",
                                        "2027-01-31T08:00[Europe/Paris]",
                                        "Jan 2027",
                                        "2027-01-3:T08:00:00Z",
                                        "0001-01-01T00:00+01",
                                        "20270131",
                                        "1.5",
                                        "03/04/2027"};
    for (size_t i = 0; i < countof(texts); i++)
        cr_expect_eq(read_alone(texts[i]), -1, "%s", texts[i]);
}

Test(times, follow_the_calendar_of_the_c_library)
{
    for (instant when = START_OF_TIME; when < END_OF_TIME; when += 97 * DAY_MS + 3'601'000) {
        struct tm parts;
        char text[32];
        gmtime_r(&(time_t){when / SECOND_MS}, &parts);
        cr_assert(strftime(text, sizeof text, "%04Y-%m-%dT%H:%M:%SZ", &parts));
        if (strcmp(instant_format(when).text, text) != 0 || read_alone(text) != when)
            cr_assert_fail("%s", text);
    }
}

#define ROWS(a, b, c) .body = quoted("y,score,times\n1,1," a "\n1,1," b "\n1,1," c "\n")
#define TIMES(list) "labels=1,1,1 scores=1,1,1 times=" list
#define REFUSED_AT(row) "!invalid_value column=times row=" #row
#define MARCH_4 "1804118400000"
#define MARCH_13 "1804896000000"
#define APRIL_3 "1806710400000"

Test(times, take_the_one_order_that_fits_their_column)
{
    CHECK_EXAMPLES(
        BODY_DELIMITED,
        {ROWS("03/04/2027", "04/03/2027", "13/03/2027"), TIMES(APRIL_3 "," MARCH_4 "," MARCH_13)},
        {ROWS("3/4/27", "4/3/27", "3/13/27"), TIMES(MARCH_4 "," APRIL_3 "," MARCH_13)},
        {ROWS("03.04.2027", "04.03.2027", "4.3.27"), TIMES(APRIL_3 "," MARCH_4 "," MARCH_4)},
        {ROWS("01/01/2027", "03/04/2027", "03/04/2027"), REFUSED_AT(1), "time_format=dmy"},
        {ROWS("13/03/27", "14/03/27", "15/03/27"), REFUSED_AT(0), "time_format=ymd"},
        {ROWS("13/03/2027", "03/04/2027", "03/13/2027"), REFUSED_AT(2), "no order"},
        {ROWS("2027-03-04", "2027-03-04", "13/03/2027"), REFUSED_AT(2), "another way"},
        {ROWS("2027-03-04", "2027-03-04", "1804118400"), REFUSED_AT(2), "another way"},
        {ROWS("2027-03-04", "2027-03-04", "soon"), REFUSED_AT(2), "not a time"},
        {ROWS("2027-03-04", "2027-03-04", "NaT"), "!missing_value column=times row=2"});
    CHECK_EXAMPLES(
        BODY_JSON_COLUMNS,
        {.body = quoted("{'y':[1,1,1],'score':[1,1,1],'times':['03/04/2027','04/03/2027',"
                        "'03\\/04\\/2027'],'time_format':'mdy'}"),
         TIMES(MARCH_4 "," APRIL_3 "," MARCH_4)},
        {.body = quoted("{'y':[1,1,1],'score':[1,1,1],'times':[20270304,20270313,"
                        "202704030000],'time_format':'ymd'}"),
         TIMES(MARCH_4 "," MARCH_13 "," APRIL_3)},
        {.body = quoted("{'y':[1,1,1],'score':[1,1,1],'times':[0,1.5,-1],"
                        "'time_format':'seconds'}"),
         TIMES("0,1500,-1000")});
}

#define THREE_INSTANTS TIMES("1804118400000,1804118400123,1804118399999")

Test(times, as_numbers_take_the_one_unit_that_fits)
{
    CHECK_EXAMPLES(
        BODY_DELIMITED, {ROWS("1804118400", "1804118400.123", "1804118399.999999"), THREE_INSTANTS},
        {ROWS("1804118400000", "1804118400123", "1804118399999"), THREE_INSTANTS},
        {ROWS("1804118400000000", "1804118400123000", "1804118399999999"), THREE_INSTANTS},
        {ROWS("1804118400000000000", "1804118400123000000", "1804118399999000000"), THREE_INSTANTS},
        {ROWS("20270101", "20270102", "20270103"), REFUSED_AT(0), "dates or Unix times"},
        {ROWS("2027010100", "2027010101", "2027010102"), REFUSED_AT(0), "dates or Unix times"},
        {ROWS("46388", "46389", "46390"), REFUSED_AT(0), "no Unix time"},
        {ROWS("1804118400", "1804118400", "1804118400000"), REFUSED_AT(2), "another unit"});
}

Test(times, of_many_rows_are_read_by_pattern_as_they_are_one_by_one)
{
    static const char *const layouts[][2] = {{"y,times,score\n", "1,%s,1\n"},
                                             {"y;score;times\r\n", "1;1; \"%s\"\r\n"},
                                             {"", "{\"times\":\"%s\",\"y\":1,\"score\":1}\n"}};
    for (size_t i = 0; i < countof(layouts); i++) {
        char *body, *expected;
        size_t length, expected_length;
        FILE *out = open_memstream(&body, &length),
             *list = open_memstream(&expected, &expected_length);
        fputs(layouts[i][0], out);
        for (instant row = 0; row < 3000; row++) {
            const instant when = EIGHT_O_CLOCK + row * 7'654'250;
            const char *mark = strstr(layouts[i][1], "%s");
            fprintf(out, "%.*s%s%s", (int)(mark - layouts[i][1]), layouts[i][1],
                    instant_format(when).text, mark + 2);
            fprintf(list, "%s%lld", row ? "," : "times=", (long long)when);
        }
        fclose(out);
        fclose(list);
        char *described = read_body((span){body, length}, &(reading){.threads = 1});
        cr_expect(strstr(described, expected), "layout %zu: %.200s", i, described);
        free(described);
        free(body);
        free(expected);
    }
}

static const char *moment_text(const char *text)
{
    static instant_text shown;
    moment when;
    if (!moment_read(text, &when))
        return "refused";
    shown = instant_format(moment_at(when, EIGHT_O_CLOCK));
    return shown.text;
}

Test(times, in_options_may_count_from_now)
{
    static const char *const cases[][2] = {{"now", "2027-01-31T08:00:00Z"},
                                           {"now-7d", "2027-01-24T08:00:00Z"},
                                           {"now-90m", "2027-01-31T06:30:00Z"},
                                           {"now 1mo", "2027-02-28T08:00:00Z"},
                                           {"now-1d/d", "2027-01-30T00:00:00Z"},
                                           {"now/w", "2027-01-25T00:00:00Z"},
                                           {"now-2M/3mo", "2026-10-01T00:00:00Z"},
                                           {"now-9000y", "0001-01-01T08:00:00Z"},
                                           {"2027-01-31T09:00:00 01:00", "2027-01-31T08:00:00Z"},
                                           {"1801382400123", "2027-01-31T08:00:00.123Z"},
                                           {"0", "1970-01-01T00:00:00Z"},
                                           {"2027-02", "2027-02-01T00:00:00Z"},
                                           {"now-7", "refused"},
                                           {"now-d", "refused"},
                                           {"now/", "refused"},
                                           {"now-99999999999999999999d", "refused"},
                                           {"20270131", "refused"},
                                           {"03/04/2027", "refused"},
                                           {"2027-01-31 08", "refused"},
                                           {"", "refused"}};
    for (size_t i = 0; i < countof(cases); i++)
        cr_expect_str_eq(moment_text(cases[i][0]), cases[i][1], "%s", cases[i][0]);
}
