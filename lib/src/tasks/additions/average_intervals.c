/* Classes share their rows, so an average's variance comes from resamples of whole rows. It goes
 * into Wilson's formula, which keeps the interval in range and gives it a width at 0 and 1. */
#include "tasks/additions/average_intervals.h"

#include "base/distribution.h"
#include "base/rows.h"
#include "inference/intervals.h"
#include "inference/wilson.h"
#include "tasks/additions/resampled_fields.h"

#include <stdcountof.h>

typedef enum average : size_t { MACRO, MICRO, WEIGHTED, AVERAGES } average;

static constexpr size_t AVERAGE_AT[AVERAGES] = {offsetof(cutline_report, macro),
                                                offsetof(cutline_report, micro),
                                                offsetof(cutline_report, weighted)};

static const struct {
    size_t value, interval;
    bool area;
} MEASURES[] = {
#define X(name, area)                                                                              \
    {offsetof(cutline_average, name), offsetof(cutline_average_intervals, name), area}
    X(precision, false), X(recall, false), X(f1, false),
    X(f_beta, false),    X(auroc, true),   X(auprc, true),
#undef X
};

static constexpr size_t FIELDS = AVERAGES * countof(MEASURES);

/* Those that are undefined, or rest on a fitted threshold, need no parts and get no interval. */
static void list_fields(const cl_settings *settings, const cutline_report *report,
                        cutline_field fields[FIELDS])
{
    for (size_t i = 0; i < FIELDS; i++) {
        const average which = i / countof(MEASURES);
        auto measure = MEASURES[i % countof(MEASURES)];
        fields[i] = (cutline_field){.offset = AVERAGE_AT[which] + measure.value};
        if (isnan(cl_field_value(report, &fields[i])))
            continue;
        if (measure.area)
            fields[i].parts = which == MICRO ? CUTLINE_PART(MICRO_AREAS) : CUTLINE_PART(AREAS);
        else if (settings->decision != CL_AT_FITTED_THRESHOLD)
            fields[i].parts = CUTLINE_PART(METRICS);
    }
}

/* Kish's numbers of cases. A macro average counts each class alike, however few it has. */
typedef struct sizes {
    double rows, pooled, macro;
} sizes;

static bool measure_sizes(cl_job *job, const cutline_data *data, size_t class_count, sizes *found)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    cl_sums *classes = cl_take_zeroed(&scratch, class_count, sizeof *classes), all = {};
    if (!classes)
        return false;
    for (size_t row = 0; row < data->rows; row++) {
        cl_add_row(&all, data, row);
        if (data->task != CUTLINE_MULTILABEL)
            cl_add_row(&classes[data->labels[row]], data, row);
        for (size_t k = 0; data->task == CUTLINE_MULTILABEL && k < class_count; k++)
            if (data->labels[row * class_count + k] == 1)
                cl_add_row(&classes[k], data, row);
    }
    double present = 0, inverses = 0, pooled = 0;
    for (size_t k = 0; k < class_count; k++) {
        const double cases = cl_effective_cases(classes[k]);
        present += cases > 0;
        inverses += cases > 0 ? 1 / cases : 0;
        pooled += cases;
    }
    *found = (sizes){cl_effective_cases(all), pooled, cl_ratio(present * present, inverses)};
    return true;
}

/* `fewest` is what `cases` would be worth if the rows of a cluster were all alike. */
static cutline_interval interval_of(double estimate, cl_moments resampled, double cases,
                                    double fewest, double units, double z)
{
    const cl_error_estimate error = cl_standard_error(resampled, units);
    if (isnan(error.size) || !(cases > 0))
        return (cutline_interval){NAN, NAN};
    const double implied = estimate * (1 - estimate) / (error.size * error.size);
    const double reach = error.size * cl_two_sided_t(z, error.freedom);
    const bool varies = implied > 0 && implied < INFINITY;
    /* The second allows for the errors that a small class may have, and does not show. */
    const cutline_interval seen = cl_score_interval(estimate, reach, varies ? implied : fewest, z);
    const cutline_interval unseen =
        cl_score_interval(estimate, reach, fmin(cases, varies ? implied : fewest), z);
    /* An average over many small classes can be biased by more than it varies. */
    const double bias = resampled.mean - estimate;
    return (cutline_interval){fmax(0, fmin(seen.low, unseen.low) - fmax(bias, 0)),
                              fmin(1, fmax(seen.high, unseen.high) - fmin(bias, 0))};
}

/* With many classes, a report's own areas are the macro averages. */
static bool set_areas(cl_job *job, cutline_report *report)
{
    cutline_intervals *own = cl_new_intervals(job);
    if (!own)
        return false;
    if (report->intervals)
        *own = *report->intervals;
    own->auroc = report->macro.intervals->auroc;
    own->auprc = report->macro.intervals->auprc;
    report->intervals = own;
    return true;
}

bool cl_add_average_intervals(cl_job *job, const cl_settings *settings, const cutline_data *data,
                              cutline_report *report)
{
    if (!CL_WANTS(&settings->options, AVERAGE_INTERVALS))
        return true;
    cutline_field fields[FIELDS];
    list_fields(settings, report, fields);
    CL_SCOPED cl_arena scratch = {.job = job};
    cutline_average_intervals *intervals = cl_take(&job->results, AVERAGES, sizeof *intervals);
    cl_resampled_fields resampled;
    sizes size;
    if (!intervals || !measure_sizes(job, data, report->class_count, &size) ||
        !cl_resample_fields(&scratch, &settings->options, &(cl_prepared){*data, *settings}, 1,
                            fields, FIELDS, &resampled))
        return false;
    for (size_t i = 0; i < FIELDS; i++) {
        const average which = i / countof(MEASURES);
        const double cases = which == MACRO ? size.macro : size.pooled;
        char *place = (char *)&intervals[which] + MEASURES[i % countof(MEASURES)].interval;
        *(cutline_interval *)place =
            fields[i].parts
                ? interval_of(cl_field_value(report, &fields[i]),
                              cl_replicate_moments(&resampled.replicates, i, CL_NOTHING), cases,
                              cases * resampled.units / size.rows, resampled.units, settings->z)
                : (cutline_interval){NAN, NAN};
    }
    report->macro.intervals = &intervals[MACRO];
    report->micro.intervals = &intervals[MICRO];
    report->weighted.intervals = &intervals[WEIGHTED];
    return data->task == CUTLINE_BINARY || set_areas(job, report);
}
