#include "inference/holm.h"

#include "tally/ranking.h"

static constexpr double UNDEFINED = 2; /* ranks above every p-value */

bool cl_adjust_by_holm(cl_job *job, cutline_test *tests, size_t count)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    double *p_values = cl_take(&scratch, count, sizeof *p_values), left = 0, adjusted = 0;
    for (size_t i = 0; p_values && i < count; i++) {
        p_values[i] = isnan(tests[i].p_value) ? UNDEFINED : tests[i].p_value;
        left += !isnan(tests[i].p_value);
    }
    cl_ranking ranking;
    if (!p_values ||
        !cl_rank(&scratch, &(cutline_data){.rows = count, .scores = p_values}, &ranking))
        return false;
    for (size_t i = count; i-- > 0; left--) {
        adjusted = left > 0 ? fmax(adjusted, fmin(1, left * ranking.score[i])) : NAN;
        tests[ranking.order[i]].p_adjusted = adjusted;
    }
    return true;
}
