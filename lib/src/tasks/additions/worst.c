/* One pass keeps the worst rows so far in a heap, and only those are described. */
#include "tasks/additions/worst.h"

#include "base/rows.h"
#include "base/unlabelled.h"
#include "inference/delong.h"
#include "tally/measures/calibration.h"

typedef struct candidate {
    double badness;
    double tiebreak; /* between rows that are ranked equally wrongly */
    size_t row;
} candidate;

/* The root is the least bad. */
typedef struct heap {
    size_t count, capacity;
    candidate *items;
} heap;

/* An earlier row counts as worse, which makes the order total. */
static bool is_worse(candidate a, candidate b)
{
    if (a.badness != b.badness)
        return a.badness > b.badness;
    return a.tiebreak != b.tiebreak ? a.tiebreak > b.tiebreak : a.row < b.row;
}

static void replace_root(heap *kept, candidate added)
{
    size_t at = 0;
    for (size_t child = 1; child < kept->count; at = child, child = 2 * child + 1) {
        child += child + 1 < kept->count && is_worse(kept->items[child], kept->items[child + 1]);
        if (!is_worse(added, kept->items[child]))
            break;
        kept->items[at] = kept->items[child];
    }
    kept->items[at] = added;
}

static void offer(heap *kept, candidate added)
{
    if (kept->count == kept->capacity) {
        if (is_worse(added, kept->items[0]))
            replace_root(kept, added);
        return;
    }
    size_t at = kept->count++;
    for (; at > 0 && is_worse(kept->items[(at - 1) / 2], added); at = (at - 1) / 2)
        kept->items[at] = kept->items[(at - 1) / 2];
    kept->items[at] = added;
}

static candidate take_least_bad(heap *kept)
{
    const candidate root = kept->items[0];
    kept->count--;
    replace_root(kept, kept->items[kept->count]);
    return root;
}

/* ---- How wrong a row is --------------------------------------------------------------------- */

typedef struct judging {
    const cutline_data *data;
    bool log_odds;
    const double *misranked; /* for each label of each row; nullptr for probabilities */
} judging;

/* The score that is held against one label, and whether it should have been high. */
typedef struct verdict {
    double score;
    bool positive;
} verdict;

static verdict verdict_on(const cutline_data *data, size_t label)
{
    return data->task == CUTLINE_MULTICLASS
               ? (verdict){cl_score(data, label * data->classes + data->labels[label]), true}
               : (verdict){cl_score(data, label), data->labels[label]};
}

/* It rises with the log loss, takes no logarithm, and is not clipped. */
static double doubt_of(verdict of, bool log_odds)
{
    return of.positive ? -of.score : log_odds ? of.score : of.score - 1;
}

static double fault_of(const judging *work, size_t label)
{
    if (work->misranked)
        return work->misranked[label];
    const double doubt = doubt_of(verdict_on(work->data, label), work->log_odds);
    return work->log_odds ? log1p(exp(-fabs(doubt))) + fmax(doubt, 0)
                          : -log(cl_clip_probabilities(cl_same_lanes(-doubt))[0]);
}

/* Over the labels that are known; NaN if none is. */
static double mean_fault(const judging *work, size_t row)
{
    const size_t width = cl_label_width(work->data);
    double sum = 0, known = 0;
    for (size_t label = row * width; label < (row + 1) * width; label++) {
        if (work->data->labels[label] != CUTLINE_NO_LABEL) {
            sum += fault_of(work, label);
            known++;
        }
    }
    return cl_ratio(sum, known);
}

static candidate candidate_at(const judging *work, size_t row)
{
    if (work->data->task == CUTLINE_MULTILABEL)
        return (candidate){mean_fault(work, row), 0, row};
    const double doubt = doubt_of(verdict_on(work->data, row), work->log_odds);
    return (candidate){work->misranked ? work->misranked[row] : doubt, doubt, row};
}

/* Class k against the rest. A row's placement is the share of the other side that it is ranked
 * rightly against, so its deviation from 1 is the rest. */
static bool misrank_class(cl_job *job, const cutline_data *data, size_t k, double *misranked)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    const bool multiclass = data->task == CUTLINE_MULTICLASS;
    const size_t width = cl_score_width(data);
    double *scores = cl_take(&scratch, data->rows, sizeof *scores);
    cutline_label *labels = cl_take(&scratch, data->rows, sizeof *labels);
    if (!scores || !labels)
        return false;
    for (size_t row = 0; row < data->rows; row++) {
        scores[row] = cl_score(data, row * width + k);
        labels[row] = multiclass ? data->labels[row] == k : data->labels[row * width + k];
    }
    cutline_data column = {.rows = data->rows,
                           .labels = labels,
                           .scores = scores,
                           .weights = data->weights,
                           .counts = data->counts};
    cl_tally tally;
    if ((cl_lacks_labels(&column) && !cl_hide_unlabelled(&scratch, &column)) ||
        !cl_tally_rows(&scratch, &column, &tally))
        return false;
    if (cl_positives(&tally) == 0 || cl_negatives(&tally) == 0)
        return true; /* with no other side, nothing is out of order */
    const double *deviations = cl_deviations(&scratch, &column, &tally, 1);
    for (size_t row = 0; deviations && row < data->rows; row++)
        if (!multiclass || labels[row])
            misranked[multiclass ? row : row * width + k] = fabs(deviations[row]);
    return deviations;
}

static const double *misranked_shares(cl_arena *arena, const cutline_data *data)
{
    double *shares = cl_take_zeroed(arena, data->rows * cl_label_width(data), sizeof *shares);
    for (size_t k = 0; shares && k < cl_score_width(data); k++)
        if (!misrank_class(arena->job, data, k, shares))
            return nullptr;
    return shares;
}

/* ---- The list ------------------------------------------------------------------------------- */

static cutline_worst_row describe(const judging *work, cl_score_format format, size_t row)
{
    const cutline_data *data = work->data;
    const size_t width = cl_label_width(data);
    size_t worst = SIZE_MAX;
    for (size_t label = row * width; label < (row + 1) * width; label++)
        if (data->labels[label] != CUTLINE_NO_LABEL &&
            (worst == SIZE_MAX || fault_of(work, label) > fault_of(work, worst)))
            worst = label;
    cutline_worst_row found = {
        .row = row,
        .label = data->labels[worst],
        .scored_class = data->task == CUTLINE_BINARY ? 1 : (cutline_label)(worst - row * width),
        .score = cl_threshold_of(format, verdict_on(data, worst).score),
        .log_loss = work->misranked ? NAN : mean_fault(work, row),
        .misranked = work->misranked ? mean_fault(work, row) : NAN};
    if (data->task == CUTLINE_MULTICLASS) {
        found.scored_class = found.label;
        found.prediction =
            data->predictions ? data->predictions[row] : (cutline_label)cl_arg_max(data, row);
    }
    return found;
}

bool cl_add_worst(cl_job *job, const cl_settings *settings, const cutline_data *data,
                  cutline_report *report)
{
    if (!settings->options.worst || !CL_WANTS(&settings->options, WORST))
        return true;
    CL_SCOPED cl_arena scratch = {.job = job};
    const judging work = {data, settings->format.log_odds,
                          settings->probabilities ? nullptr : misranked_shares(&scratch, data)};
    heap kept = {.capacity = cl_min(settings->options.worst, data->rows)};
    kept.items = cl_take(&scratch, kept.capacity, sizeof *kept.items);
    if (!kept.items || !cl_job_alive(job))
        return false;
    for (size_t row = 0; row < data->rows; row++) {
        const candidate next = candidate_at(&work, row);
        if (cl_mass(data, row) > 0 && !isnan(next.badness))
            offer(&kept, next);
    }

    cutline_worst_row *rows = cl_take(&job->results, kept.count, sizeof *rows);
    report->worst_count = kept.count;
    report->worst = rows;
    for (size_t i = kept.count; rows && i-- > 0;)
        rows[i] = describe(&work, settings->format, take_least_bad(&kept).row);
    return rows;
}
