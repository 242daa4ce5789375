/* Choosing a cut: the best by an objective, among those that meet the constraints. */
#pragma once

#include "tally/decisions/ledger.h"

constexpr size_t CL_NO_CUT = SIZE_MAX;

/* The options' objective and constraints, for a number of positive and negative cases. */
typedef struct cl_rule {
    const cutline_options *options;
    bool constrained;
    double least_tp, least_tn; /* what `assurance` demands of the sample */
    const cl_ledger *ledger; /* of the sample, where costs differ by row; else it may be nullptr */
} cl_rule;

/* Whether the best cut is the cheapest of all at one cost ratio, and so a corner of the hull. */
bool cl_decides_on_hull(const cutline_options *options);

cl_rule cl_rule_for(const cutline_options *options, const cl_tally *tally);

/* CL_NO_CUT if no cut is allowed and has a defined objective. */
size_t cl_best_cut(const cl_tally *tally, const cl_rule *rule);

/* Whatever the options' objective and constraints. */
double cl_least_cost_threshold(const cl_ledger *ledger, const cl_tally *hull, double cost_ratio);

cutline_recommendation cl_no_recommendation();

/* The least ranked score that a recommendation predicts positive; NaN if there is none. */
static inline double cl_cutoff_of_recommendation(cl_score_format format,
                                                 const cutline_recommendation *recommended)
{
    return cl_oriented(format, format.log_odds ? recommended->logit_threshold
                                               : recommended->point.threshold);
}

/* Returns the warnings that go with the recommendation. */
cutline_warnings cl_recommend(const cl_tally *tally, const cl_tally *hull, const cl_rule *rule,
                              cutline_recommendation *out);
