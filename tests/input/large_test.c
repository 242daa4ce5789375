/* Bodies of many windows: every format agrees, on any threads, within the limits. */
#include "tests/input/example.h"

#include "api/base/number.h"

#include <criterion/criterion.h>
#include <stdcountof.h>
#include <stdio.h>
#include <stdlib.h>

static constexpr size_t ROWS = 60000;

typedef struct text {
    FILE *out;
    char *bytes;
    size_t length;
} text;

static FILE *begin(text *made)
{
    return made->out = open_memstream(&made->bytes, &made->length);
}

static span end(text *made)
{
    fclose(made->out);
    return (span){made->bytes, made->length};
}

/* Now and then there is a new label or a missing score, which the fast path must hand over.
 * Each row has either the part <thus| or the part >thus|. */
static void print_row(FILE *out, const char *form, size_t row, bool complete_only)
{
    uint64_t random = dictionary_mix(dictionary_mix(row + 1));
    char score[NUMBER_MAX_LENGTH + 1] = "NaN", name[16];
    if (random % 7001)
        *number_format(score, ldexp((double)(random >> 11), -50 - (int)(random % 20)) - 1e-3) =
            '\0';
    else if (complete_only)
        return;
    snprintf(name, sizeof name, "c%d", (int)(random % 5003 ? random % 3 : row));
    for (; *form; form++) {
        if (*form == '#')
            fprintf(out, "%zu", row);
        else if (*form == 'L' || *form == 'S')
            fputs(*form == 'L' ? name : score, out);
        else if (*form == '<' || *form == '>')
            form += (*form == '<') == (random >> 40 & 1) ? 0 : strcspn(form, "|");
        else if (*form == '|')
            continue;
        else if (*form == '?')
            fputs(random % 3 ? "" : ",\\n", out);
        else
            fputc(*form == '\'' ? '"' : *form, out);
    }
}

/* A layout is: opening, row, separator, and again for a second column; then the closing. */
static span print_layout(text *made, const char *const *layout, size_t rows, bool complete_only)
{
    FILE *out = begin(made);
    for (; layout[1]; layout += 3) {
        fputs(quoted(layout[0]), out);
        for (size_t row = 0; row < rows; row++) {
            char form[128];
            snprintf(form, sizeof form, "%s%s", row ? layout[2] : "", layout[1]);
            print_row(out, form, row, complete_only);
        }
    }
    fputs(layout[0], out);
    return end(made);
}

static const char *const layouts[][8] = {
    {"{'y':[", "'L'", ",", "],'score':[", "S", ",", "]}"},
    {"{\n  'score': [\n    ", "S", ",\n    ", "\n  ],\n  'y': [", "['L']", ", ", "]}"},
    {"{'y':{", "'#':'L'", ",", "},'score':{", "'#':S", ",", "}}"},
    {"[", "{'y': 'L', 'score': S}", ", ", "]"},
    {"", "{'':['?',#],'score':'S','y':'L'}", "\n", "\n"},
    {"[", "{<'y':'L',|'score':S>,'':[{}],'y':'L'|}", ",", "]"},
    {"y,score\n", "L,S", "\n", ""},
    {",y,,score\r\n", "#,'L','\n?',S", "\r\n", "\r\n"},
};

static char *expected_outcome(size_t rows)
{
    static const char *const layout[] = {"labels=", "L", ",", " scores=", "S", ",", "", nullptr};
    text made;
    span kept = print_layout(&made, layout, rows, true);
    size_t gaps = 0;
    for (size_t i = 0; i < kept.length; i++)
        gaps += kept.at[i] == ',';
    char *outcome;
    cr_assert(asprintf(&outcome, "%s dropped=%zu", kept.at, rows - gaps / 2 - 1) > 0);
    free(made.bytes);
    return outcome;
}

static void expect(span body, reading *how, const char *outcome)
{
    char *found = read_body(body, how);
    cr_assert(strcmp(found, outcome) == 0, "%.60s gave %.60s: %s", body.at, found,
              how->problem.detail);
    free(found);
}

/* Labels 1 to 3, but for one that is spelled `odd`. */
static void print_digits(FILE *out, const char *separator, size_t odd_row, const char *odd)
{
    for (size_t row = 0; row < 200; row++)
        fprintf(out, "%s%s", row ? separator : "",
                row == odd_row ? odd : (const char *[]){"1", "2", "3"}[row * row / 5 % 3]);
}

/* After the first 128, such labels are checked 16 at a time. */
Test(large, a_list_of_digits_stops_at_any_odd_one)
{
    const char *const separators[] = {",", ", ", ",\n              "};
    const char *const labels[] = {"0", "4", "9", "12"}, *const faults[] = {"/", ":", "1;", "2 3"};
    for (size_t i = 0; i < countof(separators) * countof(labels); i++) {
        const char *separator = separators[i / countof(labels)];
        for (size_t row = 128; row < 200; row++) {
            for (size_t faulty = 0; faulty < 2; faulty++) {
                const char *odd = (faulty ? faults : labels)[i % countof(labels)];
                text body, outcome;
                fputs("{\"labels\":[", begin(&body));
                print_digits(body.out, separator, row, odd);
                fputs("],\"predictions\":[", body.out);
                print_digits(body.out, separator, row, odd);
                fputs("]}", body.out);
                fputs("labels=", begin(&outcome));
                print_digits(outcome.out, ",", row, odd);
                fputs(" predictions=", outcome.out);
                print_digits(outcome.out, ",", row, odd);
                end(&outcome);
                reading how = {};
                if (faulty) {
                    free(read_body(end(&body), &how));
                    cr_assert(how.problem.kind == PROBLEM_MALFORMED_BODY, "%s", body.bytes);
                } else {
                    expect(end(&body), &how, outcome.bytes);
                }
                free(body.bytes);
                free(outcome.bytes);
            }
        }
    }
}

Test(large, every_format_gives_one_table_on_any_threads)
{
    char *outcome = expected_outcome(ROWS);
    for (size_t i = 0; i < countof(layouts); i++) {
        text made;
        span body = print_layout(&made, layouts[i], ROWS, false);
        for (size_t threads = 0; threads <= 2; threads += 2) {
            reading how = {.query = "missing=drop", .piece = 65521, .threads = threads};
            expect(body, &how, outcome);
            cr_assert_eq(how.parallel_calls > 0, threads > 0);
        }
        reading small = {.query = "missing=drop", .window = 20000, .threads = 1};
        expect(body, &small, outcome);
        free(made.bytes);
    }
    free(outcome);
}

Test(large, passes_through_gzip_a_form_and_a_charset)
{
    text csv, form;
    span packed = gzipped(print_layout(&csv, layouts[6], ROWS, false));
    fputs("--b\r\nContent-Type: text/csv; charset=latin1\r\n\r\n", begin(&form));
    fwrite(packed.at, 1, packed.length, form.out);
    fputs("\r\n--b--", form.out);
    char *outcome = expected_outcome(ROWS);
    reading how = {
        .query = "missing=drop", .type = "multipart/form-data; boundary=b", .piece = 9973};
    expect(end(&form), &how, outcome);
    free(outcome);
    free((void *)packed.at);
    free(csv.bytes);
    free(form.bytes);
}

/* The reader is closed while other threads are still matching its last window. */
Test(large, a_body_may_break_off_in_any_format)
{
    for (size_t i = 0; i < countof(layouts); i++) {
        text made;
        span packed = gzipped(print_layout(&made, layouts[i], ROWS, false));
        for (size_t threads = 1; threads <= 2; threads++) {
            reading how = {.query = "missing=drop", .threads = threads};
            free(read_body((span){packed.at, packed.length - 100}, &how));
            cr_assert(strstr(how.problem.detail, "gzip"), "%zu: %s", i, how.problem.detail);
            cr_assert_gt(how.parallel_calls, 0);
        }
        free((void *)packed.at);
        free(made.bytes);
    }
}

static span repeated(text *made, const char *opening, const char *item, size_t count,
                     const char *closing)
{
    fputs(quoted(opening), begin(made));
    const char *number = strchr(item = quoted(item), '#');
    for (size_t i = 0; i < count; i++) {
        if (number)
            fprintf(made->out, "%.*s%zu", (int)(number - item), item, i);
        fputs(number ? number + 1 : item, made->out);
    }
    fputs(quoted(closing), made->out);
    return end(made);
}

Test(large, a_fault_far_down_has_its_row_and_line)
{
    text made;
    reading how = {.threads = 2};
    expect(repeated(&made, "y,score\n", "1,0.#\n\n", 300000, "1,x\n1,1\n"), &how,
           "!invalid_value column=score row=300000");
    cr_assert_eq(how.problem.line, 600002);
    free(made.bytes);
}

Test(large, allocations_may_fail_between_slices)
{
    text made;
    span body = repeated(&made, "y,a,b\n", "1,0.#,2\n", 2000, "");
    reading how = {.query = "scores=a,b", .window = 2000, .format = BODY_DELIMITED, .threads = 1};
    free(read_body(body, &how));
    for (size_t failing = how.allocations; failing > 0; failing--) {
        how.failing_allocation = failing;
        free(read_body(body, &how));
        cr_assert_eq(how.problem.kind, PROBLEM_OVERLOADED);
    }
    free(made.bytes);
}

Test(large, the_body_is_not_held)
{
    text made;
    span body = repeated(&made, "y,score,note\n", "1,0.#,the same forty bytes of an unused note\n",
                         200000, "");
    reading how = {.piece = 1 << 16, .threads = 2};
    free(read_body(body, &how));
    cr_assert_lt(how.peak_bytes, (1 << 20) + 200000 * 20);
    free(made.bytes);
}

Test(limits, each_is_named_and_holds_memory_down)
{
    static const struct {
        const char *opening, *item;
        size_t count;
        const char *closing, *says;
    } excesses[] = {
        {"{'x':", "[[[[[[[[[[", 100000, "", "1000 levels"},
        {"", "[[[[[[[[[[", 100000, "", "1000 levels"},
        {"{'y':['", "0123456789", 500, "']}", "--max-label-bytes"},
        {"{'y':['", "0123456789", 500000, "']}", "--max-row-bytes"},
        {"y,score\n", "\n\n\n\n\n\n\n\n\n\n", 500000, "", "--max-row-bytes"},
        {"{'y':[", "#,", 500000, "0]}", "--max-classes"},
        {"{'classes':[", "#,", 100000, "0]}", "--max-classes"},
        {"{'y':[0],'score':[[", "0,", 5000, "0]]}", "--max-classes"},
        {"{'groups':[", "#,", 2000, "0]}", "--max-groups"},
        {"{'score':[", "1,1,1,1,", 60000, "1]}", "--max-scores"},
        {"{'score':[", "null,", 100000, "[1,2,3]]}", "--max-scores"},
        {"[", "{},", 300000, "{}]", "--max-scores"},
        {"{", "'seed':1,", 20000, "}", "--max-columns"},
        {"y,score", ",c#", 20000, "\n", "--max-columns"},
        {"[", "{'c#':0},", 20000, "{}]", "--max-columns"},
        {"y,score,x\n", "1,1,the same forty bytes of an unused note\n", 180000, "",
         "--max-body-bytes"},
    };
    limits bounds = limits_default();
    bounds.most[LIMIT_body_bytes] = 6 << 20;
    bounds.most[LIMIT_row_bytes] = 2 << 20;
    bounds.most[LIMIT_scores] = 200000;
    bounds.most[LIMIT_groups] = 1000;
    for (size_t i = 0; i < countof(excesses); i++) {
        text made;
        span packed = gzipped(repeated(&made, excesses[i].opening, excesses[i].item,
                                       excesses[i].count, excesses[i].closing));
        reading how = {.limits = &bounds, .threads = 2};
        free(read_body(packed, &how));
        cr_expect(strstr(how.problem.detail, excesses[i].says), "%zu: %s", i, how.problem.detail);
        cr_expect_lt(how.peak_bytes, 8 << 20, "%zu: %zu bytes", i, how.peak_bytes);
        free((void *)packed.at);
        free(made.bytes);
    }
}
