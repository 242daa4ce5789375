/* Whether a report meets the request's requirements. */
#pragma once

#include "api/table/table.h"

/* The outcome of one requirement. */
typedef struct check {
    char *field;
    const char *relation;
    double bound;
    double value; /* through a list, that of the worst entry; NaN if any is undefined */
    double limit; /* with `assurance`: the same, of the one-sided confidence limit */
    bool passed;
    const char *reason; /* a code, where it failed for another cause than the bound; else NULL */
    name_list failed;   /* the entries of lists that fail */
} check;

typedef struct verdict {
    bool passed;
    size_t count; /* 0 without `require` */
    check *checks;
} verdict;

/* X(NAME, code, words) */
#define CHECK_REASONS(X)                                                                           \
    X(UNDEFINED, "undefined", "it is undefined")                                                   \
    X(EMPTY_LIST, "empty_list", "there is nothing to check")                                       \
    X(THRESHOLD_FITTED, "threshold_fitted", "its threshold was fitted to these rows")              \
    X(NO_LIMIT, "no_confidence_limit", "these rows give it no confidence limit")
