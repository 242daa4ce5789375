#include "tally/measures/isotonic.h"

bool cl_isotonic_curve(cl_job *job, const cl_tally *tally, const cl_tally *hull, size_t max_points,
                       cutline_isotonic *curve)
{
    const size_t steps = cl_min(hull->last, max_points);
    double *first_score = cl_take(&job->results, steps, 4 * sizeof(double));
    if (!first_score)
        return false;
    double *threshold = first_score + steps, *rate = threshold + steps, *support = rate + steps;
    for (size_t i = 0; i < steps; i++) {
        const cl_range edges = cl_part(hull->last, steps, i);
        const cl_masses mass =
            cl_scaled_masses(hull, cl_masses_between(hull, edges.from, edges.to));
        const size_t above = edges.from ? cl_cut_at(tally, hull->threshold[edges.from]) : 0;
        first_score[i] = cl_threshold_at(tally, above + 1);
        threshold[i] = cl_threshold_at(hull, edges.to);
        support[i] = mass.positive + mass.negative;
        rate[i] = mass.positive / support[i];
    }
    *curve = (cutline_isotonic){steps, first_score, threshold, rate, support};
    return true;
}

void cl_split_brier(const cl_tally *hull, double brier, cutline_calibration_fit *fit)
{
    const cl_cells all = cl_cells_at(hull, hull->last);
    const double total = all.tp + all.fp;
    if (total == 0)
        return;
    const double positives = all.tp / total, negatives = all.fp / total;
    double recalibrated = 0, discrimination = 0;
    for (size_t cut = 1; cut <= hull->last; cut++) {
        const cl_masses mass = cl_scaled_masses(hull, cl_step_to(hull, cut));
        const double support = mass.positive + mass.negative;
        if (support == 0)
            continue;
        const double yes = mass.positive / support, no = mass.negative / support;
        /* The step's rate less the prevalence, in a form that keeps its digits near 0 and 1. */
        const double gap = yes * negatives - no * positives;
        recalibrated += support / total * yes * no;
        discrimination += support / total * gap * gap;
    }
    fit->miscalibration = fmax(brier - recalibrated, 0);
    fit->discrimination = discrimination;
    fit->uncertainty = positives * negatives;
}
