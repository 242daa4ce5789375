#include "tally/measures/hand_till.h"

#include "base/processor.h"
#include "base/rows.h"
#include "tally/locate.h"
#include "tally/measures/areas.h"

static double support_of(const cl_confusion *confusion)
{
    return confusion->mass.tp + confusion->mass.fn;
}

bool cl_balance_of(cl_arena *arena, const cutline_data *data, const cl_confusion *confusions,
                   cl_balance *balance)
{
    *balance = (cl_balance){};
    double least = INFINITY, most = 0;
    for (const cl_confusion *next = confusions; next < confusions + data->classes; next++) {
        if (support_of(next) > 0) {
            balance->classes++;
            least = fmin(least, support_of(next));
            most = fmax(most, support_of(next));
        }
    }
    if (least == most) /* as in most published test sets */
        return true;
    double *shares = cl_take(arena, data->rows, sizeof *shares);
    for (size_t row = 0; shares && row < data->rows; row++) {
        const double mass = cl_mass(data, row);
        shares[row] = mass > 0 ? mass / support_of(&confusions[data->labels[row]]) : 0;
    }
    balance->shares = shares;
    return shares != nullptr;
}

typedef struct ranking {
    const cutline_data *rows;
    const double *shares;
    cl_locator locator; /* of only the cuts that find a positive, which keeps the search short */
    const double *outranked; /* for each slot: by what share of the positives, ties counting half */
    double sums[CL_MAX_PARTS];
} ranking;

static inline cl_lanes rank_batch(const ranking *work, const cutline_data *rows, size_t first,
                                  size_t count)
{
    double scores[CL_BATCH], terms[CL_BATCH];
    size_t slots[CL_BATCH];
    cl_copy_scores(rows, first, count, scores);
    cl_find_slots(&work->locator, scores, count, slots);
    for (size_t i = 0; i < count; i++)
        terms[i] =
            work->outranked[slots[i]] * work->shares[first + i] * (1 - rows->labels[first + i]);
    cl_lanes sum = {};
    for (size_t i = 0; i < count; i += CL_LANES)
        sum += cl_load_terms(terms, i, count - 1);
    return sum;
}

static void rank_part(void *argument, size_t part)
{
    ranking *work = argument;
    const cutline_data rows = *work->rows;
    const cl_range range = cl_part(rows.rows, cl_row_parts(&rows), part);
    cl_lanes sum = {};
    size_t first = range.from;
    for (; first + CL_BATCH <= range.to; first += CL_BATCH)
        sum += rank_batch(work, &rows, first, CL_BATCH);
    work->sums[part] = cl_add_lanes(sum + rank_batch(work, &rows, first, range.to - first));
}
CL_VECTOR_CLONES(rank_part)

static bool list_positives(cl_arena *arena, const cl_tally *tally, ranking *work)
{
    size_t count;
    const uint32_t *cuts = cl_positive_cuts(arena, tally, &count);
    double *threshold = cl_take(arena, count + 1, sizeof *threshold);
    double *outranked = cl_take(arena, 2 * count + 1, sizeof *outranked);
    if (!cuts || !threshold || !outranked)
        return false;
    threshold[0] = INFINITY;
    outranked[0] = 0;
    for (size_t i = 0; i < count; i++) {
        threshold[i + 1] = tally->threshold[cuts[i]];
        outranked[2 * i + 2] = tally->tp[cuts[i]] / cl_positives(tally);
        outranked[2 * i + 1] = (outranked[2 * i] + outranked[2 * i + 2]) / 2;
    }
    work->outranked = outranked;
    return cl_locator_for(arena, &(cl_tally){count, .threshold = threshold}, &work->locator);
}

bool cl_auroc_against_each(cl_arena *scratch, const cutline_data *rows, const cl_tally *tally,
                           double auroc, cl_balance balance, double *sum)
{
    cl_job *job = scratch->job;
    *sum = 0;
    if (cl_positives(tally) == 0 || balance.classes < 2)
        return true;
    if (!balance.shares) {
        cl_areas areas = {.roc = auroc};
        if (isnan(auroc) && !cl_measure_areas(job, tally, 0, (cl_cells){}, &areas))
            return false;
        *sum = areas.roc * (double)(balance.classes - 1);
        return true;
    }
    ranking work = {rows, .shares = balance.shares};
    if (!list_positives(scratch, tally, &work) ||
        !cl_run(job, cl_row_parts(rows), rows->rows, CL_FASTEST(job, rank_part), &work))
        return false;
    for (size_t part = 0; part < cl_row_parts(rows); part++)
        *sum += work.sums[part];
    return true;
}
