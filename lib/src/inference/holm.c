#include "inference/holm.h"

#include "tally/ranking.h"

static constexpr double UNDEFINED = 2; /* ranks above every p-value */

/* A ranking sorts the p-values from the highest down. Tied ones share their adjustment. */
bool cl_adjust_by_holm(cl_job *job, cutline_test *tests, size_t count)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    double *p_values = cl_take(&scratch, count, sizeof *p_values);
    double *by_cut = cl_take_zeroed(&scratch, count + 1, sizeof *by_cut), left = 0;
    if (!p_values || !by_cut)
        return false;
    for (size_t i = 0; i < count; i++) {
        p_values[i] = isnan(tests[i].p_value) ? UNDEFINED : tests[i].p_value;
        left += !isnan(tests[i].p_value);
    }
    cl_ranking ranking;
    if (!cl_rank(&scratch, &(cutline_data){.rows = count, .scores = p_values}, &ranking))
        return false;
    for (size_t i = 0; i < count; i++)
        by_cut[ranking.cut[i]]++;
    double adjusted = 0;
    for (size_t cut = ranking.last; cut > 0; cut--) {
        adjusted = fmax(adjusted, fmin(1, left * ranking.threshold[cut]));
        left -= by_cut[cut];
        by_cut[cut] = adjusted;
    }
    for (size_t i = 0; i < count; i++)
        tests[i].p_adjusted = isnan(tests[i].p_value) ? NAN : by_cut[ranking.cut[i]];
    return true;
}
