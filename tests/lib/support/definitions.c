#include "definitions.h"

#include "rows.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

size_t predicted_class(const cutline_data *data, size_t row)
{
    if (data->predictions)
        return data->predictions[row];
    const double *scores = &data->scores[row * data->classes];
    size_t best = 0;
    for (size_t k = 1; k < data->classes; k++)
        best = scores[k] > scores[best] ? k : best;
    return best;
}

static void append_column(samples *rows, const cutline_data *data, size_t k)
{
    for (size_t row = 0; row < data->rows; row++) {
        if (row_mass(data, row) == 0)
            continue;
        rows->at[rows->count++] = (sample){
            .score = data->scores ? data->scores[row * score_width(data) + k] : NAN,
            .mass = row_mass(data, row),
            .positive = is_marked(data, data->labels, row, k),
            .called = data->task == CUTLINE_MULTICLASS
                          ? predicted_class(data, row) == k
                          : data->predictions && is_marked(data, data->predictions, row, k),
        };
    }
}

samples samples_of(const cutline_data *data, size_t k)
{
    samples rows = {0, SCRATCH(sample, data->rows)};
    append_column(&rows, data, k);
    return rows;
}

samples pooled_samples(const cutline_data *data, const bool *wanted)
{
    samples rows = {0, scratch(data->rows * score_width(data), sizeof(sample))};
    for (size_t k = 0; k < score_width(data); k++)
        if (!wanted || wanted[k])
            append_column(&rows, data, k);
    return rows;
}

static samples copy_of(samples rows)
{
    rows.at = memcpy(SCRATCH(sample, rows.count), rows.at, rows.count * sizeof(sample));
    return rows;
}

samples mirrored(samples rows)
{
    rows = copy_of(rows);
    for (sample *row = rows.at; row < rows.at + rows.count; row++)
        *row = (sample){-row->score, row->mass, !row->positive, !row->called};
    return rows;
}

samples at_prevalence(samples rows, double prevalence)
{
    double positives = class_mass(rows, true), negatives = class_mass(rows, false);
    if (isnan(prevalence) || positives == 0 || negatives == 0)
        return rows;
    double total = positives + negatives;
    rows = copy_of(rows);
    for (sample *row = rows.at; row < rows.at + rows.count; row++)
        row->mass *=
            total * (row->positive ? prevalence / positives : (1 - prevalence) / negatives);
    return rows;
}

samples called_at(samples rows, double threshold)
{
    if (isnan(threshold))
        return rows;
    rows = copy_of(rows);
    for (size_t i = 0; i < rows.count; i++)
        rows.at[i].called = rows.at[i].score >= threshold;
    return rows;
}

double class_mass(samples rows, bool positive)
{
    long double mass = 0;
    for (size_t i = 0; i < rows.count; i++)
        mass += rows.at[i].positive == positive ? rows.at[i].mass : 0;
    return (double)mass;
}

bool are_probabilities(samples rows)
{
    for (size_t i = 0; i < rows.count; i++)
        if (!(rows.at[i].score >= -1e-6 && rows.at[i].score <= 1 + 1e-6))
            return false;
    return true;
}

bool are_margins(samples rows)
{
    bool below = false, above = false;
    for (size_t i = 0; i < rows.count; i++) {
        below |= rows.at[i].score < -1;
        above |= rows.at[i].score > 1;
    }
    return below && above;
}

double quotient(double part, double whole)
{
    return whole == 0 ? NAN : part / whole;
}

cutline_point point_of_cells(double tp, double fp, double fn, double tn,
                             const cutline_options *options)
{
    double total = tp + fp + fn + tn, beta2 = options->beta * options->beta;
    double chance_errors = ((tp + fp) * (fp + tn) + (fn + tn) * (tp + fn)) / total;
    return (cutline_point){
        .threshold = NAN,
        .tp = tp,
        .fp = fp,
        .fn = fn,
        .tn = tn,
        .cost = options->cost_ratio * fn + fp,
        .accuracy = quotient(tp + tn, total),
        .error_rate = quotient(fp + fn, total),
        .balanced_accuracy = (quotient(tp, tp + fn) + quotient(tn, tn + fp)) / 2,
        .precision = quotient(tp, tp + fp),
        .recall = quotient(tp, tp + fn),
        .specificity = quotient(tn, tn + fp),
        .fpr = quotient(fp, tn + fp),
        .fnr = quotient(fn, tp + fn),
        .npv = quotient(tn, tn + fn),
        .alert_rate = quotient(tp + fp, total),
        .f1 = quotient(2 * tp, 2 * tp + fp + fn),
        .iou = quotient(tp, tp + fp + fn),
        .f_beta = quotient((1 + beta2) * tp, (1 + beta2) * tp + beta2 * fn + fp),
        .mcc = quotient(tp * tn - fp * fn, sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
        .kappa = 1 - quotient(fp + fn, chance_errors),
    };
}

cutline_point point_by_counting(samples rows, double threshold, const cutline_options *options)
{
    long double cells[2][2] = {{0}};
    for (const sample *row = rows.at; row < rows.at + rows.count; row++)
        cells[row->positive][isnan(threshold) ? row->called : row->score >= threshold] += row->mass;
    cutline_point point = point_of_cells((double)cells[1][1], (double)cells[0][1],
                                         (double)cells[1][0], (double)cells[0][0], options);
    point.threshold = threshold;
    return point;
}

double auroc_by_pairs(samples rows)
{
    double right = 0, pairs = 0;
    for (const sample *a = rows.at; a < rows.at + rows.count; a++)
        for (const sample *b = rows.at; a->positive && b < rows.at + rows.count; b++)
            if (!b->positive) {
                right += a->mass * b->mass * ((a->score > b->score) + (a->score >= b->score)) / 2;
                pairs += a->mass * b->mass;
            }
    return quotient(right, pairs);
}

static double mean_loss(samples rows, double (*loss)(double probability_of_truth))
{
    if (!are_probabilities(rows))
        return NAN;
    long double sum = 0;
    for (const sample *row = rows.at; row < rows.at + rows.count; row++)
        sum += row->mass * loss(row->positive ? row->score : 1 - row->score);
    return (double)sum / (class_mass(rows, true) + class_mass(rows, false));
}

static double surprise(double probability)
{
    return -log(fmin(fmax(probability, DBL_EPSILON), 1 - DBL_EPSILON));
}

static double squared_miss(double probability)
{
    return (1 - probability) * (1 - probability);
}

double log_loss_of(samples rows)
{
    return mean_loss(rows, surprise);
}

double brier_of(samples rows)
{
    return mean_loss(rows, squared_miss);
}

static int by_falling_score(const void *left, const void *right)
{
    const sample *a = left, *b = right;
    return (a->score < b->score) - (a->score > b->score);
}

cuts every_cut(samples rows)
{
    rows = copy_of(rows);
    qsort(rows.at, rows.count, sizeof(sample), by_falling_score);
    cut *at = SCRATCH(cut, rows.count + 1);
    at[0].threshold = INFINITY;

    size_t last = 0;
    long double above[2] = {};
    for (const sample *row = rows.at; row < rows.at + rows.count; row++) {
        last += row->score != at[last].threshold;
        above[row->positive] += row->mass;
        at[last] = (cut){.threshold = row->score, .tp = (double)above[1], .fp = (double)above[0]};
    }
    for (size_t i = 0; i <= last; i++) {
        at[i].fn = at[last].tp - at[i].tp;
        at[i].tn = at[last].fp - at[i].fp;
    }
    return (cuts){last + 1, at};
}

double auroc_by_trapezoids(cuts all)
{
    long double area = 0;
    for (size_t i = 1; i < all.count; i++)
        area += (all.at[i].fp - all.at[i - 1].fp) * (all.at[i].tp + all.at[i - 1].tp) / 2;
    return quotient((double)area, all.at[0].fn * all.at[0].tn);
}

/* Each step in recall is as high as this blend of its own precision and the one before. */
static double pr_area(cuts all, double share_of_previous)
{
    long double area = 0;
    double previous = 1;
    for (size_t i = 1; i < all.count; i++) {
        double precision = all.at[i].tp / (all.at[i].tp + all.at[i].fp);
        double height = share_of_previous * previous + (1 - share_of_previous) * precision;
        area += (all.at[i].tp - all.at[i - 1].tp) * height;
        previous = precision;
    }
    return quotient((double)area, all.at[0].fn);
}

double average_precision(cuts all)
{
    return pr_area(all, 0);
}

double pr_trapezoid_area(cuts all)
{
    return pr_area(all, 0.5);
}
