#include "tasks/additions/drift.h"

#include "base/rows.h"
#include "base/unlabelled.h"
#include "tally/decisions/recommend.h"
#include "tally/measures/stability.h"
#include "tasks/checks/check.h"

/* A report has one for each column of its scores. */
struct cutline_kept_scores {
    cl_tally tally;
};

static const cutline_drift no_drift = {NAN, NAN, NAN, NAN, NAN, NAN, NAN};

cutline_error cl_check_reference(const cl_settings *settings, const cutline_data *data)
{
    const cutline_options *options = &settings->options;
    const cutline_report *reference = options->reference;
    if (!cl_has_scores(data) && (reference || options->keep_scores))
        return cl_fault("reference", "needs scores, and there are only predictions");
    if (!reference)
        return cl_fault(nullptr, nullptr);
    if (!reference->kept_scores)
        return cl_fault("reference", "must be a report that was made with keep_scores");
    if (reference->task != data->task ||
        (data->task != CUTLINE_BINARY && reference->class_count != data->classes))
        return cl_fault("reference", "must have the same task and number of classes");
    const cl_score_format format = reference->kept_scores->tally.format;
    if (format.log_odds != settings->format.log_odds || format.negated != settings->format.negated)
        return cl_fault("reference", "must have the same `transform` and `direction`");
    for (size_t group = 0; options->reference_groups && group < data->group_count; group++)
        if (options->reference_groups[group] >= reference->group_count &&
            options->reference_groups[group] != CUTLINE_NO_GROUP)
            return cl_fault("reference_groups", "must be groups of the reference");
    return cl_fault(nullptr, nullptr);
}

typedef struct drifting {
    cl_job *job;
    const cl_settings *settings;
    const cutline_data *data;
    const cutline_report *report;
    const cutline_report
        *earlier;          /* the reference or one of its groups; nullptr if there is none */
    cutline_drift *drifts; /* these two have an item for each column, or are nullptr */
    cutline_kept_scores *kept;
} drifting;

static const cutline_report *counterpart_of(const cl_settings *settings,
                                            const cutline_report *report)
{
    const cutline_options *options = &settings->options;
    if (!settings->whole || !options->reference || !options->reference_groups)
        return options->reference;
    const size_t group = options->reference_groups[report - settings->whole->groups];
    return group == CUTLINE_NO_GROUP ? nullptr : &options->reference->groups[group];
}

static const cutline_recommendation *advice_in(const cutline_report *report, size_t column)
{
    return report->task == CUTLINE_BINARY ? &report->recommended
                                          : &report->classes[column].recommended;
}

/* One class against the rest. CUTLINE_NO_LABEL stays as it is. */
static bool take_column(cl_arena *arena, const cutline_data *data, size_t column,
                        cutline_data *rows)
{
    *rows = *data;
    if (data->task == CUTLINE_BINARY)
        return true;
    cutline_label *labels = cl_take(arena, data->rows, sizeof *labels);
    double *scores = cl_take(arena, data->rows, sizeof *scores);
    if (!labels || !scores)
        return false;
    for (size_t row = 0, cell = column; row < data->rows; row++, cell += data->classes) {
        scores[row] = cl_score(data, cell);
        if (data->task == CUTLINE_MULTILABEL)
            labels[row] = data->labels[cell];
        else
            labels[row] = data->labels[row] == CUTLINE_NO_LABEL ? CUTLINE_NO_LABEL
                                                                : data->labels[row] == column;
    }
    rows->task = CUTLINE_BINARY;
    rows->labels = labels;
    rows->scores = scores;
    rows->scores_f32 = nullptr;
    rows->predictions = nullptr;
    return true;
}

/* `tally` is that of all rows, which serves unless some lack a label. */
static bool find_cost(const drifting *work, size_t column, cutline_data rows, cl_tally tally,
                      double cutoff)
{
    CL_SCOPED cl_arena scratch = {.job = work->job};
    if (cl_lacks_labels(&rows) &&
        !(cl_hide_unlabelled(&scratch, &rows) && cl_tally_rows(&scratch, &rows, &tally)))
        return false;
    if (tally.last == 0)
        return true;
    cutline_options options = work->settings->options;
    if (options.cost_ratios)
        options.cost_ratio = options.cost_ratios[column];
    tally.scale = cl_scale_to(options.prevalence, cl_positives(&tally), cl_negatives(&tally));
    cl_ledger ledger = cl_plain_ledger(&tally, &options);
    if (!cl_enter_cost_columns(&scratch, &rows, &ledger))
        return false;
    const size_t cut = cl_cut_at(&tally, cutoff);
    cutline_point point = cl_point(cl_cells_at(&tally, cut), NAN, &options);
    cl_set_cost(&point, &ledger, cut);

    const cutline_recommendation *best = advice_in(work->report, column);
    const double regret = best->found ? point.cost - best->point.cost : NAN;
    work->drifts[column].cost = point.cost;
    work->drifts[column].regret = fabs(regret) <= point.cost * cl_cost_noise(&ledger) ? 0 : regret;
    return true;
}

static void measure(const drifting *work, size_t column, const cutline_data *rows,
                    const cl_tally *tally)
{
    cutline_drift *drift = &work->drifts[column];
    const cl_tally *earlier = work->earlier ? &work->earlier->kept_scores[column].tally : nullptr;
    *drift = no_drift;
    if (earlier) {
        drift->psi = cl_stability_index(earlier, tally);
        drift->ks = cl_largest_gap(earlier, tally);
    }
    /* A group is cut where the whole is. */
    const cutline_recommendation *advice = advice_in(work->settings->options.reference, column);
    if (!advice->found)
        return;
    const double cutoff = cl_cutoff_of_recommendation(work->settings->format, advice);
    drift->threshold = advice->point.threshold;
    drift->alert_rate = cl_share_at(tally, cl_cut_at(tally, cutoff));
    if (earlier)
        drift->reference_alert_rate = cl_share_at(earlier, cl_cut_at(earlier, cutoff));
    find_cost(work, column, *rows, *tally, cutoff);
}

static void visit_column(void *argument, size_t column)
{
    const drifting *work = argument;
    CL_SCOPED cl_arena scratch = {.job = work->job};
    cutline_data rows;
    if (!take_column(&scratch, work->data, column, &rows))
        return;
    cutline_data marked = rows;
    cl_tally tally;
    if (!cl_mark_label(&scratch, 1, &marked) ||
        !cl_tally_rows(work->kept ? &work->job->results : &scratch, &marked, &tally))
        return;
    tally.format = work->settings->format;
    if (work->kept)
        work->kept[column].tally = tally;
    if (work->drifts)
        measure(work, column, &rows, &tally);
}

/* With many classes, the report's own drift is the largest of theirs. */
static void hand_out(cutline_drift *drifts, size_t columns, cutline_report *report)
{
    report->drift = drifts;
    if (report->task == CUTLINE_BINARY)
        return;
    cutline_drift *largest = &drifts[columns];
    *largest = no_drift;
    for (size_t k = 0; k < columns; k++) {
        ((cutline_class *)report->classes)[k].drift = &drifts[k];
        largest->psi = fmax(largest->psi, drifts[k].psi);
        largest->ks = fmax(largest->ks, drifts[k].ks);
    }
    report->drift = largest;
}

bool cl_add_drift(cl_job *job, const cl_settings *settings, const cutline_data *data,
                  cutline_report *report)
{
    const cutline_options *options = &settings->options;
    if (!options->reference && !options->keep_scores)
        return true;
    const size_t columns = cl_score_width(data);
    drifting work = {job, settings, data, report, .earlier = counterpart_of(settings, report)};
    if (options->reference)
        work.drifts = cl_take(&job->results, columns + 1, sizeof *work.drifts);
    if (options->keep_scores)
        report->kept_scores = work.kept = cl_take(&job->results, columns, sizeof *work.kept);
    if (!cl_job_alive(job) || !cl_run(job, columns, cl_score_count(data), visit_column, &work))
        return false;
    if (work.drifts)
        hand_out(work.drifts, columns, report);
    return true;
}
