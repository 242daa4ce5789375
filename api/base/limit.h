/* The largest requests that are taken. Each limit is also a flag and a CUTLINE_* variable. */
#pragma once

#include "api/base/problem.h"

/* X(field, flag, default, what is counted) */
#define LIMITS(X)                                                                                  \
    X(body_bytes, "max-body-bytes", UINT64_C(4) << 30, "bytes in a decoded body")                  \
    X(scores, "max-scores", 250000000, "values in one column")                                     \
    X(columns, "max-columns", 16384, "columns")                                                    \
    X(label_bytes, "max-label-bytes", 4096, "bytes in a label or a name")                          \
    X(row_bytes, "max-row-bytes", 64 << 20, "bytes in one row")                                    \
    X(classes, "max-classes", 4096, "classes")                                                     \
    X(groups, "max-groups", 100000, "groups")                                                      \
    X(models, "max-models", 32, "models in a comparison")                                          \
    X(report_values, "max-report-values", 700000000, "numbers in a report")                        \
    X(steps, "max-steps", 100000, "steps in a series")                                             \
    X(series_values, "max-series-values", 20000000, "numbers in a series")                         \
    X(series_scores, "max-series-scores", UINT64_C(5000000000), "scores in all steps' windows")    \
    X(resamples, "max-resamples", 1000000, "resamples")                                            \
    X(resampled_scores, "max-resampled-scores", UINT64_C(20000000000), "resamples x scores")

typedef enum limit {
#define X(field, flag, value, counted) LIMIT_##field,
    LIMITS(X)
#undef X
        LIMIT_COUNT
} limit;

typedef struct limits {
    uint64_t most[LIMIT_COUNT];
} limits;

limits limits_default();

/* True if `amount` is within the limit; else a problem that names the limit and its flag. */
[[nodiscard]] bool limits_allow(const limits *bounds, limit which, uint64_t amount,
                                problem *failure);
