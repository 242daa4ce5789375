#include "inference/intervals.h"

#include "base/parts.h"
#include "base/warnings.h"
#include "inference/bootstrap.h"
#include "inference/delong.h"
#include "inference/obuchowski.h"
#include "inference/wilson.h"

typedef struct inferring {
    cl_job *job;
    const cutline_options *options;
    double z;
    const cl_sample *sample;
    cutline_class *entry;
    cutline_intervals *positive, *negative; /* the latter may be nullptr */
    const cl_cell_products *products;       /* nullptr without clusters */
} inferring;

cutline_intervals *cl_new_intervals(cl_job *job)
{
    constexpr size_t count = sizeof(cutline_intervals) / sizeof(cutline_interval);
    static_assert(count * sizeof(cutline_interval) == sizeof(cutline_intervals));
    cutline_interval *each = cl_take(&job->results, count, sizeof *each);
    for (size_t i = 0; each && i < count; i++)
        each[i] = (cutline_interval){NAN, NAN};
    return (cutline_intervals *)each;
}

static double cases_in_smaller_class(cl_confusion confusion)
{
    cl_cells m = confusion.mass, q = confusion.squares;
    return fmin(cl_effective_cases((cl_sums){m.tp + m.fn, q.tp + q.fn}),
                cl_effective_cases((cl_sums){m.fp + m.tn, q.fp + q.tn}));
}

static void add_proportions(const inferring *work)
{
    const cl_confusion own = work->sample->confusion;
    const cl_confusion mirror = {cl_mirrored(own.mass), cl_mirrored(own.squares)};
    const double prevalence = work->options->prevalence;
    const cl_scale scale =
        cl_scale_to(prevalence, own.mass.tp + own.mass.fn, own.mass.fp + own.mass.tn);
    const cl_scale mirror_scale = {scale.negative, scale.positive};
    cl_set_proportions(work->positive, own, work->products, isnan(prevalence) ? nullptr : &scale,
                       work->z);
    if (!work->negative)
        return;
    const cl_cell_products products =
        work->products ? cl_mirrored_products(work->products) : (cl_cell_products){};
    cl_set_proportions(work->negative, mirror, work->products ? &products : nullptr,
                       isnan(prevalence) ? nullptr : &mirror_scale, work->z);
}

static bool add_auroc(const inferring *work)
{
    const cl_sample *sample = work->sample;
    double auroc = work->entry->auroc, variance;
    double cases = cases_in_smaller_class(sample->confusion);
    bool as_in_proc = true;
    if (sample->rows->clusters) {
        cl_cluster_spread spread;
        if (!cl_spread_of_tally(work->job, sample->rows, sample->tally, work->z, &spread))
            return false;
        variance = spread.widened;
        as_in_proc = spread.single;
        cases = fmin(spread.cases[0], spread.cases[1]);
    } else if (!cl_auroc_variance(work->job, sample->rows, sample->tally, auroc, &variance)) {
        return false;
    }
    work->positive->auroc = cl_auroc_interval(auroc, variance, cases, work->z);
    work->positive->auroc_delong = as_in_proc ? cl_normal_interval(auroc, variance, work->z, 0)
                                              : cl_logit_interval(auroc, variance, work->z);
    if (work->negative) {
        work->negative->auroc = work->positive->auroc;
        work->negative->auroc_delong = work->positive->auroc_delong;
    }
    if (!isnan(auroc) && !(variance > 0))
        work->entry->warnings |= CL_WARNING(ZERO_WIDTH_INTERVAL);
    return true;
}

static bool add_resampled(const inferring *work)
{
    const cl_sample *sample = work->sample;
    cutline_class *entry = work->entry;
    const bool f_scores = CL_WANTS(work->options, METRICS) && !sample->fitted;
    const cl_estimands wanted = {
        .intervals = {work->negative, work->positive},
        .warnings = &entry->warnings,
        .areas = CL_WANTS(work->options, AREAS),
        .threshold = f_scores && !sample->as_predicted ? entry->metrics.threshold : NAN,
        .rule = sample->rule,
        .recommended = entry->recommended.found ? &entry->recommended : nullptr,
        .points = sample->points,
    };
    if ((wanted.areas || !isnan(wanted.threshold) || wanted.recommended || wanted.points) &&
        !cl_bootstrap(work->job, work->options, sample->rows, sample->tally, &wanted))
        return false;
    return !(f_scores && sample->as_predicted) ||
           cl_bootstrap_predictions(work->job, work->options, sample->rows, sample->confusion.mass,
                                    &wanted);
}

bool cl_add_intervals(cl_job *job, const cutline_options *options, double z,
                      const cl_sample *sample, cutline_class *entry,
                      const cutline_intervals **of_negatives)
{
    cl_cell_products products;
    const bool clustered = sample->rows->clusters;
    if (clustered && !cl_count_cell_products(job, sample->rows, sample->cutoff, &products))
        return false;
    const inferring work = {job,
                            options,
                            z,
                            sample,
                            entry,
                            .positive = cl_new_intervals(job),
                            .negative = of_negatives ? cl_new_intervals(job) : nullptr,
                            .products = clustered ? &products : nullptr};
    if (!work.positive || !cl_job_alive(job))
        return false;
    entry->intervals = work.positive;
    if (of_negatives)
        *of_negatives = work.negative;

    const bool closed_form = CL_WANTS(options, INTERVALS), resampled = CL_WANTS(options, BOOTSTRAP);
    const bool auroc = closed_form && CL_WANTS(options, AREAS);
    const double cases = clustered ? cl_clusters_in_smaller_class(sample->confusion.mass, &products)
                                   : cases_in_smaller_class(sample->confusion);
    if ((auroc || resampled) && round(cases) < CL_ENOUGH_CASES)
        entry->warnings |= CL_WARNING(FEW_CASES);
    if (closed_form && CL_WANTS(options, METRICS) && !sample->fitted)
        add_proportions(&work);
    return (!auroc || add_auroc(&work)) && (!resampled || add_resampled(&work));
}
