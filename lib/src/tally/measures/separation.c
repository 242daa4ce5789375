#include "tally/measures/separation.h"

/* Recall - FPR is linear, so it peaks at a corner of the hull. */
static double kolmogorov_smirnov(const cl_tally *hull)
{
    double largest = 0;
    for (size_t cut = 1; cut < hull->last; cut++) {
        const cl_cells c = cl_unscaled_cells(hull, cut);
        largest = fmax(largest, cl_recall(c) - cl_fpr(c));
    }
    return largest;
}

/* The last cut whose FPR is below `bound` plus `per_miss` times its FNR. The last of all is not. */
static size_t last_cut_below(const cl_tally *tally, double bound, double per_miss)
{
    size_t cut = 0;
    for (size_t candidates = tally->last; candidates > 1; candidates -= candidates / 2) {
        const cl_cells c = cl_unscaled_cells(tally, cut + candidates / 2);
        cut += cl_fpr(c) < bound + per_miss * cl_fnr(c) ? candidates / 2 : 0;
    }
    return cut;
}

static double equal_error_rate(const cl_tally *tally)
{
    const size_t cut = last_cut_below(tally, 0, 1);
    const cl_masses step = cl_step_to(tally, cut + 1);
    const double run = step.negative / cl_negatives(tally),
                 climb = step.positive / cl_positives(tally);
    /* On the line between the two cuts, as a mean of two rates so that nothing cancels. */
    const cl_cells before = cl_unscaled_cells(tally, cut);
    const double level = run + climb > 0 ? run / (run + climb) : 0;
    return fmin(cl_fpr(before) * (1 - level) + cl_fnr(before) * level, 1);
}

/* McClish's standardisation (1989), which scikit-learn's max_fpr also gives. */
static double partial_auroc(const cl_tally *tally, double max_fpr)
{
    const size_t last = last_cut_below(tally, max_fpr, 0);
    const double positives = cl_positives(tally), negatives = cl_negatives(tally);
    cl_lanes whole_steps = {};
    for (size_t cut = 0; cut < last; cut += CL_LANES) {
        const cl_mass_lanes step = cl_steps_after(tally, cut, last);
        whole_steps += step.negative / negatives *
                       ((cl_load_lanes(tally->tp, cut, last) + step.positive / 2) / positives);
    }
    const cl_cells c = cl_unscaled_cells(tally, last);
    const cl_masses step = cl_step_to(tally, last + 1);
    const double rest = max_fpr - cl_fpr(c), taken = fmin(rest / (step.negative / negatives), 1);
    const double area =
        cl_add_lanes(whole_steps) + rest * ((c.tp + taken * step.positive / 2) / positives);
    const double chance = max_fpr * max_fpr / 2;
    return cl_clamp((1 + (area - chance) / (max_fpr - chance)) / 2, 0, 1);
}

cutline_separation cl_measure_separation(const cl_tally *tally, const cl_tally *hull, double auroc,
                                         double partial_fpr)
{
    if (cl_positives(tally) == 0 || cl_negatives(tally) == 0)
        return cl_no_separation();
    return (cutline_separation){kolmogorov_smirnov(hull), 2 * auroc - 1, equal_error_rate(tally),
                                partial_auroc(tally, partial_fpr)};
}
