#include "tasks/additions/alerts.h"

#include "base/rows.h"
#include "base/unlabelled.h"
#include "tally/confusion.h"
#include "tally/curves/histogram.h"
#include "tally/decisions/recommend.h"
#include "tally/deploy.h"
#include "tally/measures/stability.h"

/* Of all rows. Its positives are those with this label. */
static bool tally_marked(cl_arena *arena, const cl_settings *settings, cutline_data rows,
                         cutline_label marked, cl_tally *tally)
{
    const bool done = cl_mark_label(arena, marked, &rows) && cl_tally_rows(arena, &rows, tally);
    tally->format = settings->format;
    return done;
}

/* ---- Bounds. In `all`, the negatives are the rows that have a label. ------------------------- */

static cl_cells cells_within(const cl_tally *all, double share)
{
    return cl_unscaled_cells(all, cl_last_cut_within(all, share));
}

/* Each bound on all rows becomes the one that allows the same thresholds on the labelled rows. */
static bool translate_bounds(cl_arena *arena, const cl_tally *all, cutline_options *options)
{
    if (!isnan(options->max_alert_rate))
        options->max_alert_rate = cl_fpr(cells_within(all, options->max_alert_rate));
    cutline_target *targets = cl_take(arena, options->at_count, sizeof *targets);
    const double total = cl_positives(all) + cl_negatives(all);
    for (size_t i = 0; targets && i < options->at_count; i++) {
        targets[i] = options->at[i];
        if (targets[i].kind == CUTLINE_AT_ALERT_RATE)
            targets[i].value = cl_fpr(cells_within(all, targets[i].value));
        else if (targets[i].kind == CUTLINE_AT_ALERTS)
            targets[i].value = cells_within(all, targets[i].value / total).fp;
    }
    options->at = targets;
    return targets;
}

/* ---- Rates. The report's memory is the job's, so it may be changed. -------------------------- */

static double share_from(const cl_tally *all, double cutoff)
{
    return cl_share_at(all, cl_cut_at(all, cutoff));
}

/* It was drawn from the labelled rows, around another estimate. */
static void drop_interval(const cutline_interval *of_alert_rate)
{
    *(cutline_interval *)of_alert_rate = (cutline_interval){NAN, NAN};
}

static void restate_metrics(const cl_settings *settings, const cutline_data *marked,
                            cutline_report *report)
{
    const double threshold = report->metrics.threshold;
    if (!CL_WANTS(&settings->options, METRICS) ||
        (isnan(threshold) && settings->decision != CL_AS_PREDICTED))
        return;
    const cl_cells cells =
        cl_count_confusion(marked, cl_cutoff_of(settings->format, threshold)).mass;
    cutline_class *classes = (cutline_class *)report->classes;
    report->metrics.alert_rate = classes[1].metrics.alert_rate = cl_alert_rate(cells);
    classes[0].metrics.alert_rate = cl_alert_rate(cl_mirrored(cells));
    for (size_t k = 0; k < 2; k++) /* the report's own are those of its positive class */
        if (classes[k].intervals)
            drop_interval(&classes[k].intervals->alert_rate);
}

/* The thresholds were placed between labelled scores, where other rows may lie. One that calls no
 * labelled row must call no other either. */
static void restate_cut(const cl_tally *all, cutline_point *point, double *deploy_threshold,
                        double *logit_threshold)
{
    const cl_score_format format = all->format;
    const double cutoff =
        cl_oriented(format, format.log_odds ? *logit_threshold : point->threshold);
    const size_t cut = point->tp + point->fp > 0 ? cl_cut_at(all, cutoff) : 0;
    point->alert_rate = cl_share_at(all, cut);
    point->threshold = cl_threshold_at(all, cut);
    *deploy_threshold = cl_deploy_threshold(all, cut);
    *logit_threshold = cl_logit_threshold_at(all, cut);
}

static void restate_target(const cl_tally *all, cutline_target target, cutline_target_point *point)
{
    point->target = target;
    if (point->intervals)
        drop_interval(&point->intervals->alert_rate);
    if (target.kind == CUTLINE_AT_THRESHOLD) { /* which needs no label */
        point->found = all->last > 0;
        point->point.threshold = point->deploy_threshold = target.value;
        point->point.alert_rate = share_from(all, cl_cutoff_of(all->format, target.value));
    } else if (point->found) {
        restate_cut(all, &point->point, &point->deploy_threshold, &point->logit_threshold);
    }
}

static void restate_cuts(const cl_settings *settings, const cl_tally *all, cutline_report *report)
{
    cutline_recommendation *own = &report->recommended;
    if (own->found)
        restate_cut(all, &own->point, &own->deploy_threshold, &own->logit_threshold);
    if (report->at_recommended && settings->whole->recommended.found)
        ((cutline_point *)report->at_recommended)->alert_rate = share_from(
            all, cl_cutoff_of_recommendation(all->format, &settings->whole->recommended));
    for (size_t i = 0; report->points && i < settings->options.at_count; i++)
        restate_target(all, settings->options.at[i], (cutline_target_point *)&report->points[i]);
}

/* ---- The histogram --------------------------------------------------------------------------- */

/* The mass of the tally's positives in each bin. */
static const double *fill_bins(cl_job *job, const cl_tally *tally, double scale,
                               const cutline_histogram *bins)
{
    double *masses = cl_take(&job->results, bins->points, sizeof *masses);
    for (size_t i = 0, above = 0; masses && i < bins->points; i++) {
        size_t cut = i == 0 ? 0 : tally->last;
        if (i > 0 && i + 1 < bins->points)
            cut = cl_cut_at(tally, cl_cutoff_of(tally->format, bins->threshold[i]));
        masses[i] = scale * cl_masses_between(tally, above, cut).positive;
        above = cut;
    }
    return masses;
}

static bool add_histogram(cl_job *job, const cl_settings *settings, const cutline_data *data,
                          const cl_tally *all, cutline_report *report)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    cl_tally positives, negatives;
    if (!tally_marked(&scratch, settings, *data, 1, &positives) ||
        !tally_marked(&scratch, settings, *data, 0, &negatives))
        return false;
    const cl_scale scale = cl_scale_to(settings->options.prevalence, cl_positives(&positives),
                                       cl_positives(&negatives));
    positives.scale.positive = scale.positive;
    const double in_use[] = {report->recommended.deploy_threshold, report->metrics.threshold};
    cutline_histogram *bins = &report->curves.histogram;
    return cl_histogram(job, &positives, settings->options.max_points, in_use, bins) &&
           (bins->negatives = fill_bins(job, &negatives, scale.negative, bins)) &&
           (bins->unlabelled = fill_bins(job, all, 1, bins));
}

/* ---- The report ------------------------------------------------------------------------------ */

/* One warning stands for all those about the classes that are absent. */
static void warn_if_no_labels(const cutline_data *labelled, cutline_report *report)
{
    for (size_t row = 0; row < labelled->rows; row++)
        if (cl_mass(labelled, row) > 0)
            return;
    report->warnings = CL_WARNING(NO_LABELS);
    for (size_t k = 0; k < report->class_count; k++)
        ((cutline_class *)report->classes)[k].warnings = 0;
}

bool cl_report_partly_labelled(cl_job *job, const cl_settings *settings, const cutline_data *data,
                               cl_reporter *report_on, cutline_report *report)
{
    size_t unlabelled = 0;
    for (size_t row = 0; row < data->rows; row++)
        unlabelled += data->labels[row] == CUTLINE_NO_LABEL;
    if (unlabelled == 0)
        return report_on(job, settings, data, report);

    /* Under `prevalence` the rates are those of another population, which has no such rows. */
    const bool binary = data->task == CUTLINE_BINARY, ranked = binary && cl_has_scores(data),
               restated = binary && isnan(settings->options.prevalence);
    CL_SCOPED cl_arena scratch = {.job = job};
    cutline_data labelled = *data, marked = *data;
    cl_settings own = *settings;
    cl_tally all = {};
    if (ranked)
        own.options.parts &= ~CUTLINE_PART(HISTOGRAM);
    if (!cl_hide_unlabelled(&scratch, &labelled) ||
        (ranked && !tally_marked(&scratch, settings, *data, CUTLINE_NO_LABEL, &all)) ||
        (ranked && restated && !translate_bounds(&scratch, &all, &own.options)) ||
        !report_on(job, &own, &labelled, report))
        return false;

    report->rows_unlabelled = unlabelled;
    warn_if_no_labels(&labelled, report);
    marked.labels = labelled.labels;
    if (restated)
        restate_metrics(settings, &marked, report);
    if (ranked && restated)
        restate_cuts(settings, &all, report);
    return !ranked || !CL_WANTS(&settings->options, HISTOGRAM) ||
           add_histogram(job, settings, data, &all, report);
}
