/* A threshold with room on both sides, which survives being rounded on its way to production. */
#pragma once

#include "tally/tally.h"

/* The shortest decimal in the middle half of the gap below a cut or, if that would predict
 * otherwise in the scores' own type, the cut's threshold. NaN if the scores are log-odds and no
 * probability predicts as the cut does. */
double cl_deploy_threshold(const cl_tally *tally, size_t cut);

/* The same for whichever cut from `first` to `last` has a short one. `last` is not the tally's. */
double cl_short_threshold(const cl_tally *tally, size_t first, size_t last);

/* The double that a whole number times 10^exponent is read as. */
double cl_decimal(double digits, int exponent);
