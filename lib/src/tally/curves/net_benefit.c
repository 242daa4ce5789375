#include "tally/curves/net_benefit.h"

#include "tally/deploy.h"

static constexpr size_t HUNDREDTHS = 99;
static constexpr size_t MOST_DECADES = 15;

/* 0.99, 0.98 ... 0.01, then 0.009 ... 0.001 and so on. */
static double risk_at(size_t index)
{
    if (index < HUNDREDTHS)
        return (double)(HUNDREDTHS - index) / 100;
    const size_t decade = (index - HUNDREDTHS) / 9, digit = 9 - (index - HUNDREDTHS) % 9;
    return cl_decimal((double)digit, -3 - (int)decade);
}

bool cl_net_benefit_curve(cl_job *job, const cl_tally *tally, size_t max_points,
                          cutline_net_benefit *curve)
{
    const cl_cells all = cl_cells_at(tally, tally->last);
    const double total = all.tp + all.fp;
    if (total == 0)
        return true;
    /* A rare outcome is acted on at low risks, so they go down to a tenth of the prevalence. */
    size_t risks = HUNDREDTHS;
    while (all.tp > 0 && risk_at(risks - 1) > all.tp / total / 10 &&
           risks < HUNDREDTHS + 9 * MOST_DECADES)
        risks += 9;
    const size_t points = cl_min(risks, max_points);
    double *threshold = cl_take(&job->results, points, 3 * sizeof(double));
    if (!threshold)
        return false;
    double *benefit = threshold + points, *treat_all = benefit + points;
    for (size_t i = 0; i < points; i++) {
        const double risk = risk_at(i * (risks - 1) / (points - 1)), odds = risk / (1 - risk);
        const cl_cells c = cl_cells_at(tally, cl_cut_at(tally, cl_cutoff_of(tally->format, risk)));
        threshold[i] = risk;
        benefit[i] = (c.tp - c.fp * odds) / total;
        treat_all[i] = (all.tp - all.fp * odds) / total;
    }
    *curve = (cutline_net_benefit){points, threshold, benefit, treat_all};
    return true;
}
