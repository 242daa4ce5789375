#include "hand_till.h"

#include "rows.h"

typedef struct ranking {
    const cutline_data *rows;
    const cutline_label *classes;
    const double *inverse_support;
    cl_tally positives; /* only the cuts that find one, which keeps the search short */
    double sums[CL_MAX_PARTS];
} ranking;

/* Each negative adds the positives that outrank it, ties counting half, as a share of its class. */
static void rank_part(void *argument, size_t part)
{
    ranking *work = argument;
    const cutline_data rows = *work->rows;
    const double *threshold = work->positives.threshold, *tp = work->positives.tp;
    cl_range range = cl_part(rows.rows, cl_row_parts(&rows), part);
    double sum = 0;
    for (size_t first = range.from; first < range.to; first += CL_BATCH) {
        size_t count = cl_min(CL_BATCH, range.to - first);
        uint32_t cuts[CL_BATCH];
        cl_cuts_of_scores(&work->positives, &rows, first, count, cuts);
        double batch = 0;
        for (size_t i = 0, row = first; i < count; i++, row++) {
            bool tied = (cuts[i] > 0) & (threshold[cuts[i]] <= cl_score(&rows, row));
            double share = cl_mass(&rows, row) * work->inverse_support[work->classes[row]];
            batch += (1 - rows.labels[row]) * share * (tp[cuts[i]] + tp[cuts[i] - tied]);
        }
        sum += batch;
    }
    work->sums[part] = sum;
}

bool cl_auroc_against_each(cl_arena *scratch, const cutline_data *rows, const cl_tally *tally,
                           const cutline_label *classes, const double *inverse_support, double *sum)
{
    *sum = 0;
    if (cl_positives(tally) == 0)
        return true;
    ranking work = {.rows = rows, .classes = classes, .inverse_support = inverse_support};
    size_t rises = 0;
    for (size_t cut = 1; cut <= tally->last; cut++)
        rises += tally->tp[cut] > tally->tp[cut - 1];
    if (!cl_tally_like(scratch, tally, rises, &work.positives))
        return false;
    for (size_t cut = 1; cut <= tally->last; cut++)
        if (tally->tp[cut] > tally->tp[cut - 1])
            cl_append_cut(&work.positives, tally->threshold[cut], tally->tp[cut], 0);

    if (!cl_run(scratch->job, cl_row_parts(rows), rows->rows, rank_part, &work))
        return false;
    for (size_t part = 0; part < cl_row_parts(rows); part++)
        *sum += work.sums[part];
    *sum /= 2 * cl_positives(tally);
    return true;
}
