/* The recommendation, found by trying every threshold. */
#pragma once

#include "definitions.h"

/* nullptr if no cut is allowed. */
const cut *best_cut(cuts all, const cutline_options *options);

void check_recommendation(const cutline_recommendation *actual, cuts all,
                          const cutline_options *options);

/* `actual` must be the cut's score or, for calling nobody, lie just above every score. */
void check_threshold(double actual, cuts all, const cut *expected);

/* The chance of at most `successes`. */
double binomial_cdf(double successes, double trials, double probability);
