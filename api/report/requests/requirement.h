/* One item of the option `require`, such as groups.auroc>=0.8 or change.auprc>-0.01. */
#pragma once

#include "api/report/path.h"

typedef struct requirement {
    char field[96];       /* as it was given */
    const char *relation; /* ">=", ">", "<=" or "<" */
    double bound;
    bool of_change;       /* the bound is on a model's value minus the baseline's */
    bool of_comparison;   /* the path starts at the comparison, and not at each model */
    const char *own_path; /* the end of `field`, without a start of change. or models. */
    path steps;
} requirement;

/* `holding` is as for path_resolve. `parsed` must not be moved, as it points into itself. */
[[nodiscard]] bool requirement_parse(context *ctx, const char *text, bool comparing,
                                     conditions holding, requirement *parsed);

static inline bool is_floor(const requirement *rule)
{
    return rule->relation[0] == '>';
}

/* False for NaN. */
bool requirement_is_met(const requirement *rule, double value);
