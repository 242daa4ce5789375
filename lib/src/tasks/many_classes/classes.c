#include "tasks/many_classes/classes.h"

#include "base/unlabelled.h"
#include "inference/intervals.h"
#include "inference/wilson.h"
#include "tally/curves/macro_curve.h"
#include "tally/measures/hand_till.h"
#include "tasks/assess.h"
#include "tasks/many_classes/averages.h"
#include "tasks/many_classes/micro_average.h"
#include "tasks/many_classes/tile.h"
#include "tasks/tally_choice.h"

/* From here on, all threads work on one class at a time. */
static constexpr size_t ROWS_TO_SHARE = 1 << 18;

/* Some steps of a class take one thread, so where there are enough classes, each takes its own. */
static constexpr size_t ROWS_TO_SHARE_AMONG_MANY = 1 << 21;
static constexpr size_t CLASSES_TO_SHARE_OUT = 8;

/* From here on, each thread takes whole tiles. */
static constexpr size_t TILES_TO_SHARE_OUT = 16;

/* A tile seldom starts with a cache line, so a narrow one fetches much that it does not use. */
static constexpr size_t LINES_PER_WIDE_TILE = 4;
static constexpr size_t ROWS_PER_WIDE_TILE = 1 << 17; /* at most, which bounds its memory */

typedef struct class_sums {
    double log_loss, brier, against_each;
} class_sums;

typedef struct class_work {
    cl_job *job;
    const cl_settings *settings; /* with the parts of each class */
    const cutline_data *data;
    const cl_confusion *confusions;
    bool tallies, reads_scores;
    size_t tiles;
    cl_balance balance; /* for Hand and Till's AUROC */
    cl_arena *outline_arena;

    /* By class. */
    cutline_class *classes;
    cutline_point *at_recommended;
    class_sums *sums;
    cl_outline *outlines[2]; /* ROC and PR; nullptr without macro curves */
    cutline_curve *mean_curves[2];
} class_work;

static const cutline_label *indicator(cl_arena *arena, const cutline_label *labels, size_t rows,
                                      size_t k)
{
    cutline_label *is_k = cl_take(arena, rows, sizeof *is_k);
    for (size_t row = 0; is_k && row < rows; row++)
        is_k[row] = labels[row] == (cutline_label)k;
    return is_k;
}

/* Class k as binary rows. Multiclass confusions are already counted, so its labels and predictions
 * are spelled out only where something reads them. */
static cutline_data against_rest(cl_arena *arena, const class_work *work, const cl_tile *part,
                                 size_t k)
{
    const cutline_data *data = work->data;
    size_t offset = (k - part->classes.from) * data->rows;
    cutline_data rows = {.rows = data->rows,
                         .weights = data->weights,
                         .counts = data->counts,
                         .miss_costs = data->miss_costs,
                         .false_alarm_costs = data->false_alarm_costs,
                         .hit_costs = data->hit_costs,
                         .clusters = data->clusters};
    if (work->reads_scores && data->scores)
        rows.scores = (const double *)part->scores + offset;
    if (work->reads_scores && data->scores_f32)
        rows.scores_f32 = (const float *)part->scores + offset;
    if (data->task == CUTLINE_MULTILABEL) {
        rows.labels = part->labels + offset;
        rows.predictions = part->predictions ? part->predictions + offset : nullptr;
        if (cl_lacks_labels(&rows))
            (void)cl_hide_unlabelled(arena, &rows); /* a failure ends the job */
        return rows;
    }
    bool reads_rows = data->clusters || (cl_has_cost_columns(data) && data->predictions) ||
                      (work->settings->options.bootstrap && data->weights);
    if (reads_rows || work->tallies)
        rows.labels = indicator(arena, data->labels, data->rows, k);
    if (reads_rows)
        rows.predictions = indicator(arena, data->predictions, data->rows, k);
    return rows;
}

/* Those that each class against the rest is to compute. */
static cutline_parts parts_of_each_class(const cutline_options *options, cutline_task task)
{
    constexpr cutline_parts averaged = CUTLINE_PART(AREAS) | CUTLINE_PART(METRICS) |
                                       CUTLINE_PART(LOSSES) | CUTLINE_PART(HAND_TILL) |
                                       CUTLINE_PART(MACRO_CURVES);
    cutline_parts parts = options->parts & ~(CUTLINE_PART(MICRO_AREAS) | CUTLINE_PART(TOP_LABEL));
    if (!CL_WANTS(options, CLASSES))
        parts &= averaged;
    if (!options->class_curves)
        parts &= ~CL_CURVE_PARTS;
    return parts & ~(task == CUTLINE_MULTICLASS ? CUTLINE_PART(LOSSES) : CUTLINE_PART(HAND_TILL));
}

static cl_settings settings_of_class(const cl_settings *settings, size_t k)
{
    cl_settings own = *settings;
    cutline_options *options = &own.options;
    if (options->cost_ratios)
        options->cost_ratio = options->cost_ratios[k];
    if (options->thresholds)
        options->threshold = options->thresholds[k];
    if (own.whole)
        options->threshold = own.whole->classes[k].metrics.threshold;
    return own;
}

static bool assess_class(cl_arena *scratch, const class_work *work, const cl_tile *part, size_t k)
{
    const cl_settings own = settings_of_class(work->settings, k);
    const cutline_data rows = against_rest(scratch, work, part, k);
    cl_tally tally;
    const cl_problem problem = {
        .rows = &rows,
        .tally = work->tallies ? &tally : nullptr,
        .confusion = work->confusions ? &work->confusions[k] : nullptr,
        .reference = work->at_recommended ? &own.whole->classes[k].recommended : nullptr,
    };
    cl_assessment found;
    if (!cl_job_alive(work->job) ||
        (problem.tally && !cl_tally_for(scratch, &own, own.rankings ? &own.rankings[k] : nullptr,
                                        &rows, false, &tally)) ||
        !cl_assess(work->job, &own, &problem, &found))
        return false;
    work->classes[k] = found.positive;
    work->sums[k] = (class_sums){found.losses.log_loss, found.losses.brier, 0};
    if (work->at_recommended)
        work->at_recommended[k] = found.at_reference;
    if (work->outlines[0] &&
        !cl_outlines_of(work->outline_arena, &tally, &work->outlines[0][k], &work->outlines[1][k]))
        return false;
    return !CL_WANTS(&own.options, HAND_TILL) ||
           cl_auroc_against_each(scratch, &rows, &tally, found.areas.roc, work->balance,
                                 &work->sums[k].against_each);
}

/* As cl_run counts it, where each thread is to take whole classes. */
static size_t work_of_classes(const class_work *work, size_t count)
{
    const size_t rows = work->data->rows;
    return rows < (count >= CLASSES_TO_SHARE_OUT ? ROWS_TO_SHARE_AMONG_MANY : ROWS_TO_SHARE)
               ? rows * count * (1 + work->settings->options.bootstrap)
               : 0;
}

typedef struct tile_work {
    const class_work *all;
    cl_tile tile;
} tile_work;

static void assess_column(void *argument, size_t index)
{
    const tile_work *work = argument;
    CL_SCOPED cl_arena scratch = {.job = work->all->job};
    assess_class(&scratch, work->all, &work->tile, work->tile.classes.from + index);
}

static void assess_tile(void *argument, size_t index)
{
    const class_work *work = argument;
    const cl_range classes = cl_part(work->data->classes, work->tiles, index);
    const size_t count = classes.to - classes.from;
    CL_SCOPED cl_arena columns = {.job = work->job};
    tile_work own = {.all = work};
    if (cl_copy_tile(&columns, work->data, classes, work->reads_scores,
                     work->settings->decision == CL_AS_PREDICTED, &own.tile))
        cl_run(work->job, count, work_of_classes(work, count), assess_column, &own);
}

static size_t tile_count(const cutline_data *data)
{
    const size_t lines = (data->classes * cl_score_size(data) + CL_CACHE_LINE - 1) / CL_CACHE_LINE;
    const size_t width = data->rows <= ROWS_PER_WIDE_TILE ? LINES_PER_WIDE_TILE : 1;
    return cl_max((lines + width - 1) / width,
                  lines >= TILES_TO_SHARE_OUT ? TILES_TO_SHARE_OUT : 1);
}

static bool assess_every_class(class_work *work)
{
    const cutline_data *data = work->data;
    work->tiles = tile_count(data);
    return cl_run(work->job, work->tiles,
                  work->tiles >= TILES_TO_SHARE_OUT ? work_of_classes(work, data->classes) : 0,
                  assess_tile, work);
}

static void draw_mean_curve(void *argument, size_t kind)
{
    const class_work *work = argument;
    if (work->mean_curves[kind])
        cl_mean_curve(work->job, work->outlines[kind], work->data->classes,
                      work->settings->options.max_points, work->mean_curves[kind]);
}

static void add_up_sums(const class_work *work, cutline_report *report)
{
    class_sums total = {};
    double present = 0;
    for (size_t k = 0; k < report->class_count; k++) {
        total.log_loss += work->sums[k].log_loss;
        total.brier += work->sums[k].brier;
        total.against_each += work->sums[k].against_each;
        present += work->classes[k].support > 0;
    }
    if (CL_WANTS(&work->settings->options, HAND_TILL))
        report->auroc_ovo = cl_clamp(cl_ratio(total.against_each, present * (present - 1)), 0, 1);
    if (report->task == CUTLINE_MULTILABEL) {
        report->log_loss = total.log_loss / (double)report->class_count;
        report->brier = total.brier / (double)report->class_count;
    }
}

static bool make_room(cl_arena *scratch, class_work *work)
{
    size_t count = work->data->classes;
    const cutline_options *options = &work->settings->options;
    work->sums = cl_take(scratch, count, sizeof(class_sums));
    if (work->settings->whole && CL_WANTS(options, AT_RECOMMENDED))
        work->at_recommended = cl_take(&work->job->results, count, sizeof(cutline_point));
    for (size_t kind = 0; (work->mean_curves[0] || work->mean_curves[1]) && kind < 2; kind++)
        work->outlines[kind] = cl_take(scratch, count, sizeof(cl_outline));
    return cl_job_alive(work->job) &&
           (!CL_WANTS(options, HAND_TILL) ||
            cl_balance_of(scratch, work->data, work->confusions, &work->balance));
}

bool cl_assess_classes(cl_job *job, const cl_settings *settings, const cutline_data *data,
                       const cl_confusion *confusions, cutline_class *classes,
                       cutline_report *report)
{
    cl_arena scratch = {.job = job};
    const cutline_options *options = &settings->options;
    cl_settings each = *settings;
    each.options.parts = parts_of_each_class(options, data->task);
    each.options.bootstrap = CL_WANTS(&each.options, BOOTSTRAP) ? options->bootstrap : 0;
    class_work work = {job,
                       &each,
                       data,
                       confusions,
                       .tallies = cl_needs_tally(&each, data),
                       .outline_arena = &scratch,
                       .classes = classes};
    work.reads_scores = work.tallies || (report->scored && data->task == CUTLINE_MULTILABEL);
    if (CL_WANTS(options, MACRO_CURVES) && CL_WANTS(options, ROC_CURVE))
        work.mean_curves[0] = &report->macro.roc;
    if (CL_WANTS(options, MACRO_CURVES) && CL_WANTS(options, PR_CURVE))
        work.mean_curves[1] = &report->macro.pr;
    bool done = make_room(&scratch, &work) && assess_every_class(&work) &&
                (!work.outlines[0] || cl_run(job, 2, data->rows, draw_mean_curve, &work));
    if (done && report->scored)
        add_up_sums(&work, report);
    cl_release(&scratch);
    if (!done)
        return false;

    report->at_recommended = work.at_recommended;
    cl_average_rates(classes, options, report);
    cl_average_areas(report);
    return !CL_WANTS(options, MICRO_AREAS) || cl_micro_average_areas(job, settings, data, report);
}

static bool set_share(cl_job *job, const cutline_data *data, const cl_outcomes *outcomes, double z,
                      cutline_interval *interval)
{
    if (outcomes->by_row)
        return cl_clustered_wilson(job, data, outcomes->by_row, z, interval);
    *interval = cl_wilson(outcomes->sums[1], outcomes->sums[0], z);
    return true;
}

bool cl_set_accuracy(cl_job *job, const cl_settings *settings, const cutline_data *data,
                     const cl_outcomes *whole_rows, const cl_outcomes *in_top,
                     cutline_report *report)
{
    const cl_sums *rows = whole_rows->sums, *top_k = in_top->sums;
    report->metrics.accuracy = cl_ratio(rows[1].mass, rows[0].mass + rows[1].mass);
    report->metrics.error_rate = cl_ratio(rows[0].mass, rows[0].mass + rows[1].mass);
    report->top_k_accuracy = cl_ratio(top_k[1].mass, top_k[0].mass + top_k[1].mass);
    if (!cl_wants_intervals(settings))
        return true;
    cutline_intervals *intervals = cl_new_intervals(job);
    report->intervals = intervals;
    if (!intervals || !CL_WANTS(&settings->options, INTERVALS) ||
        settings->decision == CL_AT_FITTED_THRESHOLD)
        return intervals != nullptr;
    const bool done = set_share(job, data, whole_rows, settings->z, &intervals->accuracy) &&
                      set_share(job, data, in_top, settings->z, &intervals->top_k_accuracy);
    const cutline_interval right = intervals->accuracy;
    intervals->error_rate = whole_rows->by_row ? (cutline_interval){1 - right.high, 1 - right.low}
                                               : cl_wilson(rows[0], rows[1], settings->z);
    return done;
}
