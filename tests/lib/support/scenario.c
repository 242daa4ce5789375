#include "scenario.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct owned {
    struct owned *next;
    void *block;
    cutline_report *report;
    cutline_comparison *comparison;
} owned;

/* Criterion gives each test a process of its own. */
static owned *belongings;
static char name[200];

static owned *own()
{
    owned *item = malloc(sizeof *item);
    CHECK(item);
    *item = (owned){.next = belongings};
    belongings = item;
    return item;
}

void scenario(const char *format, ...)
{
    while (belongings) {
        owned *item = belongings;
        belongings = item->next;
        free(item->block);
        cutline_report_free(item->report);
        cutline_comparison_free(item->comparison);
        free(item);
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
}

void *scratch(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size);
    CHECK(block);
    own()->block = block;
    return block;
}

static void check_success(cutline_status status, const cutline_error *error)
{
    if (status != CUTLINE_OK)
        fail("refused: %s %s", error->field ? error->field : "the call", error->message);
}

const cutline_report *evaluate_on(const cutline_runtime *runtime, cutline_data data,
                                  cutline_options options)
{
    owned *item = own();
    cutline_error error;
    check_success(cutline_evaluate(&data, &options, runtime, &item->report, &error), &error);
    return item->report;
}

const cutline_report *evaluate(cutline_data data, cutline_options options)
{
    return evaluate_on(nullptr, data, options);
}

const cutline_comparison *compare(cutline_data data, const double *const *scores, size_t models,
                                  cutline_options options)
{
    owned *item = own();
    cutline_error error;
    check_success(
        cutline_compare(&data, scores, models, &options, nullptr, &item->comparison, &error),
        &error);
    return item->comparison;
}

void fail(const char *format, ...)
{
    char message[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    cr_assert_fail("[%s] %s", name, message);
    abort();
}

bool is_near(double actual, double expected, double tolerance)
{
    if (!isfinite(expected))
        return isnan(expected) ? isnan(actual) : actual == expected;
    return fabs(actual - expected) <= tolerance * fmax(1, fabs(expected));
}

void check_near(const char *what, double actual, double expected, double tolerance)
{
    if (!is_near(actual, expected, tolerance))
        fail("%s is %.17g, not %.17g", what, actual, expected);
}
