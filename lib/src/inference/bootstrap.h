/* Percentile intervals, and what choosing a threshold costs on rows that it has not seen. */
#pragma once

#include "tally/decisions/recommend.h"

/* Below this many in a class, the approximations for large samples fail. */
constexpr double CL_ENOUGH_CASES = 50;

/* What one round of resampling is to estimate, and where it goes. */
typedef struct cl_estimands {
    cutline_intervals *intervals[2]; /* by label; the negative class's may be nullptr */
    cutline_warnings *warnings;
    bool areas;
    double threshold; /* of the F-scores; NaN for none */
    const cl_rule *rule;
    cutline_recommendation *recommended; /* or nullptr */
    cutline_target_point *points;        /* one for each target; or nullptr */
} cl_estimands;

[[nodiscard]] bool cl_bootstrap(cl_job *job, const cutline_options *options,
                                const cutline_data *data, const cl_tally *tally,
                                const cl_estimands *wanted);

/* The F-scores of hard predictions. The rows are read only if they have weights or clusters. */
[[nodiscard]] bool cl_bootstrap_predictions(cl_job *job, const cutline_options *options,
                                            const cutline_data *data, cl_cells confusion,
                                            const cl_estimands *wanted);
