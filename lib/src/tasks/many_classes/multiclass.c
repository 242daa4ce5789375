#include "tasks/many_classes/multiclass.h"

#include "base/exponential.h"
#include "base/logarithm.h"
#include "base/processor.h"
#include "base/rows.h"
#include "tally/measures/calibration.h"
#include "tasks/many_classes/classes.h"
#include "tasks/many_classes/cost_matrix.h"
#include "tasks/many_classes/top_label.h"

#include <string.h>

/* Wide enough for probabilities that were rounded to bfloat16. */
static constexpr double SUM_TOLERANCE = 0.005;

typedef struct row_sums {
    double mass, log_loss, brier; /* all 0 unless there are losses to take */
    cl_sums top_k[2];             /* misses, hits */
    bool unnormalised;
} row_sums;

typedef struct scanning {
    const cutline_data *data;
    const cl_settings *settings;
    cutline_label *arg_max;
    row_sums sums[CL_MAX_PARTS];
} scanning;

static bool is_in_top(const cutline_data *data, size_t row, size_t top_k)
{
    size_t first = row * data->classes, own = first + data->labels[row], ahead = 0;
    double score = cl_score(data, own);
    for (size_t cell = first; cell < own; cell++)
        ahead += cl_score(data, cell) >= score;
    for (size_t cell = own + 1; cell < first + data->classes; cell++)
        ahead += cl_score(data, cell) > score;
    return ahead < top_k;
}

/* Of four rows' own scores. */
static inline cl_lanes log_losses(cl_lanes own, bool log_odds)
{
    if (log_odds)
        return cl_log1p_lanes(cl_chances_of(own).long_odds) -
               cl_choose_lanes(own < 0, own, (cl_lanes){});
    return -cl_log_lanes(cl_factor_lanes(cl_clip_probabilities(own)));
}

/* Each lane takes a row, since a row seldom fills a whole number of them. */
[[gnu::always_inline]] static inline void add_losses(const cutline_data *data, cl_range rows,
                                                     bool log_odds, row_sums *sums)
{
    size_t first[CL_LANES];
    cl_lanes label, mass;
    for (size_t lane = 0; lane < CL_LANES; lane++) {
        const size_t row = cl_min(rows.from + lane, rows.to - 1);
        first[lane] = row * data->classes;
        label[lane] = data->labels[row];
        mass[lane] = rows.from + lane < rows.to ? cl_mass(data, row) : 0;
    }
    cl_lanes sum = {}, squares = {}, own = {};
    for (size_t k = 0; k < data->classes; k++, label -= 1) {
        const cl_lanes score = cl_scores_at(data, first, k), clamped = cl_clamp_lanes(score, 0, 1);
        const cl_chances chance =
            log_odds ? cl_chances_of(score) : (cl_chances){clamped, .no = 1 - clamped};
        const cl_lanes error = cl_choose_lanes(label == 0, chance.no, chance.yes);
        own = cl_choose_lanes(label == 0, score, own);
        sum += chance.yes;
        squares += error * error;
    }
    sums->mass += cl_add_lanes(mass);
    sums->log_loss += cl_add_lanes(mass * log_losses(own, log_odds));
    sums->brier += cl_add_lanes(mass * squares);
    sums->unnormalised |=
        cl_or_lanes((cl_lane_bits)((mass > 0) & (cl_abs_lanes(sum - 1) > SUM_TOLERANCE))) != 0;
}

static void scan_part(void *argument, size_t part)
{
    scanning *work = argument;
    const cutline_data data = *work->data;
    const cutline_options *options = &work->settings->options;
    size_t top_k = CL_WANTS(options, METRICS) ? options->top_k : 0;
    bool losses = CL_WANTS(options, LOSSES) && work->settings->probabilities;
    cl_range rows = cl_part(data.rows, cl_row_parts(&data), part);
    row_sums sums = {};
    for (size_t row = rows.from; row < rows.to; row++) {
        work->arg_max[row] = (cutline_label)cl_arg_max(&data, row);
        if (top_k)
            cl_add_row(&sums.top_k[is_in_top(&data, row, top_k)], &data, row);
    }
    /* With a constant, each call compiles to loops that do not ask again. */
    for (; losses && rows.from < rows.to; rows.from += CL_LANES) {
        if (work->settings->format.log_odds)
            add_losses(&data, rows, true, &sums);
        else
            add_losses(&data, rows, false, &sums);
    }
    work->sums[part] = sums;
}
CL_VECTOR_CLONES(scan_part)

/* Gives `data` the arg-max as its predictions if it has none. */
static bool scan_scores(cl_arena *arena, const cl_settings *settings, cutline_data *data,
                        row_sums *total)
{
    scanning work = {data, settings, .arg_max = cl_take(arena, data->rows, sizeof(cutline_label))};
    if (!cl_run(arena->job, cl_row_parts(data), cl_score_count(data),
                CL_FASTEST(arena->job, scan_part), &work))
        return false;
    for (size_t part = 0; part < cl_row_parts(data); part++) {
        total->mass += work.sums[part].mass;
        total->log_loss += work.sums[part].log_loss;
        total->brier += work.sums[part].brier;
        total->unnormalised |= work.sums[part].unnormalised;
        for (size_t hit = 0; hit < 2; hit++)
            total->top_k[hit] = cl_sums_added(total->top_k[hit], work.sums[part].top_k[hit]);
    }
    if (!data->predictions)
        data->predictions = work.arg_max;
    return true;
}

static double *matrix_of(cl_arena *arena, const cutline_data *data, bool of_squares)
{
    double *matrix = cl_take_zeroed(arena, data->classes * data->classes, sizeof *matrix);
    for (size_t row = 0; matrix && row < data->rows; row++)
        matrix[data->labels[row] * data->classes + data->predictions[row]] +=
            of_squares ? cl_square(data, row) : cl_mass(data, row);
    return matrix;
}

/* Nothing is subtracted, so a small cell keeps its digits and an empty one is exactly 0. */
static cl_cells *cells_by_class(cl_arena *arena, const double *matrix, size_t size)
{
    cl_cells *cells = matrix ? cl_take_zeroed(arena, size, sizeof *cells) : nullptr;
    for (size_t truth = 0; cells && truth < size; truth++) {
        const double *row = matrix + truth * size;
        double before = 0, after = 0;
        for (size_t k = 0, mirror = size - 1; k < size; k++, mirror--) {
            *(k == truth ? &cells[k].fn : &cells[k].tn) += before;
            *(mirror == truth ? &cells[mirror].fn : &cells[mirror].tn) += after;
            *(k == truth ? &cells[k].tp : &cells[k].fp) += row[k];
            before += row[k];
            after += row[mirror];
        }
    }
    return cells;
}

static const cl_confusion *confusions_by_class(cl_arena *arena, const cl_settings *settings,
                                               const cutline_data *data, const double *matrix)
{
    const cl_cells *mass = cells_by_class(arena, matrix, data->classes), *squares = mass;
    if (data->weights && cl_wants_intervals(settings))
        squares = cells_by_class(arena, matrix_of(arena, data, true), data->classes);
    cl_confusion *confusions =
        mass && squares ? cl_take(arena, data->classes, sizeof *confusions) : nullptr;
    for (size_t k = 0; confusions && k < data->classes; k++)
        confusions[k] = (cl_confusion){mass[k], squares[k]};
    return confusions;
}

static void mark_rows(cl_arena *arena, const cutline_data *data, size_t top_k,
                      cl_outcomes *whole_rows, cl_outcomes *in_top)
{
    whole_rows->by_row = cl_take(arena, data->rows, sizeof(cutline_label));
    for (size_t row = 0; whole_rows->by_row && row < data->rows; row++)
        whole_rows->by_row[row] = data->predictions[row] == data->labels[row];
    in_top->by_row = top_k ? cl_take(arena, data->rows, sizeof(cutline_label)) : nullptr;
    for (size_t row = 0; in_top->by_row && row < data->rows; row++)
        in_top->by_row[row] = is_in_top(data, row, top_k);
}

/* 1 less the mean squared distance between label and prediction, over what chance would give. */
static double kappa_quadratic(const double *matrix, const cl_confusion *confusions, size_t size)
{
    const double total = cl_total(confusions[0].mass);
    double observed = 0, by_chance = 0;
    for (size_t truth = 0; truth < size; truth++) {
        double spread = 0;
        for (size_t called = 0; called < size; called++) {
            const double distance = (double)truth - (double)called;
            observed += distance * distance * matrix[truth * size + called];
            spread +=
                distance * distance * (confusions[called].mass.tp + confusions[called].mass.fp);
        }
        by_chance += (confusions[truth].mass.tp + confusions[truth].mass.fn) * (spread / total);
    }
    return 1 - cl_ratio(observed, by_chance);
}

static bool set_metrics(cl_job *job, const cl_settings *settings, const cutline_data *data,
                        const cl_confusion *confusions, const row_sums *scanned,
                        cutline_report *report)
{
    cl_sums right = {}, wrong = {};
    cl_agreement agreement = {};
    double recalls = 0, present = 0;
    for (size_t k = 0; k < report->class_count; k++) {
        right = cl_sums_added(right, (cl_sums){confusions[k].mass.tp, confusions[k].squares.tp});
        wrong = cl_sums_added(wrong, (cl_sums){confusions[k].mass.fn, confusions[k].squares.fn});
        cl_add_agreement(&agreement, confusions[k].mass, cl_total(confusions[0].mass));
        if (report->classes[k].support > 0) {
            recalls += report->classes[k].metrics.recall;
            present++;
        }
    }
    report->metrics.balanced_accuracy = cl_ratio(recalls, present);
    report->metrics.mcc = cl_mcc_of(agreement);
    report->metrics.kappa = cl_kappa_of(agreement);
    CL_SCOPED cl_arena scratch = {.job = job};
    cl_outcomes whole_rows = {.sums = {wrong, right}};
    cl_outcomes in_top = {.sums = {scanned->top_k[0], scanned->top_k[1]}};
    if (data->clusters)
        mark_rows(&scratch, data, settings->options.top_k, &whole_rows, &in_top);
    return cl_job_alive(job) && cl_set_accuracy(job, settings, data, &whole_rows, &in_top, report);
}

static void set_losses(const row_sums *scanned, cutline_report *report)
{
    if (scanned->unnormalised) {
        report->warnings |= CL_WARNING(NOT_NORMALISED);
        return;
    }
    report->log_loss = cl_ratio(scanned->log_loss, scanned->mass);
    report->brier = cl_ratio(scanned->brier, scanned->mass);
}

/* Where a class is absent, the predictions tell whether it is unused. */
static bool needs_predictions(cl_arena *scratch, const cl_settings *settings,
                              const cutline_data *data)
{
    constexpr cutline_parts readers =
        CUTLINE_PART(METRICS) | CUTLINE_PART(LOSSES) | CUTLINE_PART(HAND_TILL) | CL_INTERVAL_PARTS;
    if (settings->options.parts & readers || !CL_WANTS(&settings->options, AREAS))
        return true;
    bool *present = cl_take_zeroed(scratch, data->classes, sizeof *present);
    for (size_t row = 0; present && row < data->rows; row++)
        present[data->labels[row]] |= cl_mass(data, row) > 0;
    return !present || memchr(present, false, data->classes);
}

static bool assess_with_predictions(cl_arena *scratch, const cl_settings *settings,
                                    cutline_data data, cutline_class *classes,
                                    cutline_report *report)
{
    cl_job *job = scratch->job;
    row_sums scanned = {};
    if (report->scored && !scan_scores(scratch, settings, &data, &scanned))
        return false;
    set_losses(&scanned, report);
    bool metrics = CL_WANTS(&settings->options, METRICS);
    const double *matrix = matrix_of(metrics ? &job->results : scratch, &data, false);
    const cl_confusion *confusions = confusions_by_class(scratch, settings, &data, matrix);
    if (!confusions || !cl_assess_classes(job, settings, &data, confusions, classes, report))
        return false;
    if (CL_WANTS(&settings->options, KAPPA_QUADRATIC))
        report->kappa_quadratic = kappa_quadratic(matrix, confusions, data.classes);
    return !metrics || (cl_set_confusion_matrix(job, matrix, report) &&
                        set_metrics(job, settings, &data, confusions, &scanned, report));
}

bool cl_report_multiclass(cl_job *job, const cl_settings *settings, const cutline_data *data,
                          cutline_report *report)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    cutline_class *classes = cl_start_report(job, settings, data, report);
    bool done =
        classes && (needs_predictions(&scratch, settings, data)
                        ? assess_with_predictions(&scratch, settings, *data, classes, report)
                        : cl_assess_classes(job, settings, data, nullptr, classes, report));
    done = done && cl_add_matrix_costs(job, settings, data, report);
    if (done && CL_WANTS(&settings->options, TOP_LABEL) && settings->probabilities)
        done = cl_top_label_ece(job, data, settings->format, &report->ece);
    if (done)
        cl_drop_unwanted(settings, classes, report);
    return done;
}
