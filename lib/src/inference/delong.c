#include "inference/delong.h"

#include "base/distribution.h"
#include "base/processor.h"
#include "base/rows.h"
#include "tally/locate.h"

/* Placements carry rounding errors near 1e-16, so a variance this small is none. */
static constexpr double NO_VARIANCE = 1e-30;

/* One class's sums. */
typedef struct scatter {
    cl_sums rows;
    double squared_deviations;
} scatter;

typedef struct placing {
    const cutline_data *data;
    const cl_tally *tally;
    double auroc;
    double *deviations;
    cl_locator locator;
} placing;

static inline double positive_placement(const cl_tally *tally, cl_place place)
{
    return 1 - (tally->fp[place.above] + tally->fp[place.at_least]) / (2 * cl_negatives(tally));
}

static inline double negative_placement(const cl_tally *tally, cl_place place)
{
    return (tally->tp[place.above] + tally->tp[place.at_least]) / (2 * cl_positives(tally));
}

/* With unit weights, each term is a sample variance over its number of cases. */
static double variance_of(const scatter classes[2])
{
    double variance = 0;
    for (size_t label = 0; label < 2; label++) {
        cl_sums rows = classes[label].rows;
        variance +=
            cl_ratio(classes[label].squared_deviations, rows.mass * rows.mass - rows.squares);
    }
    return variance < NO_VARIANCE ? 0 : variance;
}

static void place_part(void *argument, size_t part)
{
    const placing *work = argument;
    const cutline_data *data = work->data;
    cl_range rows = cl_part(data->rows, cl_row_parts(data), part);
    for (size_t first = rows.from; first < rows.to; first += CL_BATCH) {
        size_t count = cl_min(CL_BATCH, rows.to - first);
        cl_place places[CL_BATCH];
        cl_locate(&work->locator, data, first, count, places);
        for (size_t i = 0; i < count; i++) {
            double placement[2] = {negative_placement(work->tally, places[i]),
                                   positive_placement(work->tally, places[i])};
            work->deviations[first + i] = placement[data->labels[first + i]] - work->auroc;
        }
    }
}
CL_VECTOR_CLONES(place_part)

double *cl_deviations(cl_arena *arena, const cutline_data *data, const cl_tally *tally,
                      double auroc)
{
    placing work = {data, tally, auroc, .deviations = cl_take(arena, data->rows, sizeof(double))};
    CL_SCOPED cl_arena scratch = {.job = arena->job};
    bool done = cl_locator_for(&scratch, tally, &work.locator) &&
                cl_run(arena->job, cl_row_parts(data), data->rows,
                       CL_FASTEST(arena->job, place_part), &work);
    return done ? work.deviations : nullptr;
}

double cl_variance_of_deviations(const cutline_data *data, const double *deviations,
                                 const double *minus)
{
    scatter classes[2] = {};
    for (size_t row = 0; row < data->rows; row++) {
        scatter *own = &classes[data->labels[row]];
        double deviation = deviations[row] - (minus ? minus[row] : 0);
        cl_add_row(&own->rows, data, row);
        own->squared_deviations += cl_square(data, row) * deviation * deviation;
    }
    return variance_of(classes);
}

static double variance_of_cases(const cl_tally *tally, double auroc)
{
    double positives = cl_positives(tally), negatives = cl_negatives(tally);
    scatter classes[2] = {{.rows = {negatives, negatives}}, {.rows = {positives, positives}}};
    for (uint32_t cut = 1; cut <= tally->last; cut++) {
        double negative = negative_placement(tally, (cl_place){cut - 1, cut}) - auroc;
        double positive = positive_placement(tally, (cl_place){cut - 1, cut}) - auroc;
        classes[0].squared_deviations +=
            (tally->fp[cut] - tally->fp[cut - 1]) * negative * negative;
        classes[1].squared_deviations +=
            (tally->tp[cut] - tally->tp[cut - 1]) * positive * positive;
    }
    return variance_of(classes);
}

bool cl_auroc_variance(cl_job *job, const cutline_data *data, const cl_tally *tally, double auroc,
                       double *variance)
{
    if (isnan(auroc) || !data->weights) {
        *variance = isnan(auroc) ? NAN : variance_of_cases(tally, auroc);
        return true;
    }
    /* A tally has lost the single weights, whose squares the variance needs. */
    CL_SCOPED cl_arena scratch = {.job = job};
    const double *deviations = cl_deviations(&scratch, data, tally, auroc);
    if (!deviations)
        return false;
    *variance = cl_variance_of_deviations(data, deviations, nullptr);
    return true;
}

cutline_interval cl_normal_interval(double estimate, double variance, double z, double least)
{
    double reach = variance > 0 ? z * sqrt(variance) : NAN;
    return (cutline_interval){cl_clamp(estimate - reach, least, 1),
                              cl_clamp(estimate + reach, least, 1)};
}

cutline_interval cl_logit_interval(double auroc, double variance, double z)
{
    const double factor = variance > 0 ? exp(z * sqrt(variance) / (auroc * (1 - auroc))) : NAN;
    return (cutline_interval){auroc / (auroc + (1 - auroc) * factor),
                              auroc / (auroc + (1 - auroc) / factor)};
}

/* A good model's few bad cases carry most of the variance, and a sample often lacks them. So the
 * smaller class gains half a case that is ranked wrongly against all, and the limit is a quantile
 * of the beta distribution with the mean and variance that result. */
static double lower_limit(double auroc, double variance, double cases, double z)
{
    const double more = cases + 0.5, mean = auroc * cases / more;
    const double squares = variance * cases * (cases - 1) + auroc * mean / 2;
    const double size = mean * (1 - mean) * more * (more - 1) / squares - 1;
    if (!(size > 0)) /* no beta distribution is as wide */
        return 0;
    return fmin(auroc, cl_beta_lower_quantile(size * mean, size * (1 - mean), z));
}

cutline_interval cl_auroc_interval(double auroc, double variance, double cases, double z)
{
    if (isnan(variance))
        return (cutline_interval){NAN, NAN};
    return (cutline_interval){lower_limit(auroc, variance, cases, z),
                              fmax(auroc, 1 - lower_limit(1 - auroc, variance, cases, z))};
}
