/* One round of a test: its name in failures, the memory it owns, and its assertions. */
#pragma once

#include <stdcountof.h>

#include <criterion/criterion.h>
#include <cutline/cutline.h>
#include <math.h>

/* What two ways of summing the same numbers may differ by. */
constexpr double ROUNDING = 1e-11;

/* Names the next round, and frees all that the last one got from this file. */
[[gnu::format(printf, 1, 2)]]
void scenario(const char *format, ...);

/* Zeroed. */
void *scratch(size_t count, size_t size);
#define SCRATCH(type, count) ((type *)scratch(count, sizeof(type)))

/* Each must succeed. */
const cutline_report *evaluate(cutline_data data, cutline_options options);
const cutline_report *evaluate_on(const cutline_runtime *runtime, cutline_data data,
                                  cutline_options options);
const cutline_comparison *compare(cutline_data data, const double *const *scores, size_t models,
                                  cutline_options options);

[[gnu::format(printf, 1, 2)]] [[noreturn]] void fail(const char *format, ...);

#define CHECK(condition) ((condition) ? (void)0 : fail("%s:%d: %s", __FILE__, __LINE__, #condition))

/* NaN equals NaN. The tolerance is relative above 1, and absolute below. */
bool is_near(double actual, double expected, double tolerance);
void check_near(const char *what, double actual, double expected, double tolerance);
#define CHECK_NEAR(actual, expected) check_near(#actual, actual, expected, ROUNDING)
#define CHECK_EQUAL(actual, expected) check_near(#actual, (double)(actual), (double)(expected), 0)

#define WARNS(subject, name) (((subject)->warnings >> CUTLINE_WARN_##name & 1) != 0)
