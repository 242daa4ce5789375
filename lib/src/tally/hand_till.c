#include "tally/hand_till.h"

#include "base/processor.h"
#include "base/rows.h"
#include "tally/areas.h"
#include "tally/locate.h"

typedef struct ranking {
    const cutline_data *rows;
    const cutline_label *classes;
    const double *inverse_support;
    cl_tally positives; /* only the cuts that find one, which keeps the search short */
    cl_locator locator;
    double sums[CL_MAX_PARTS];
} ranking;

/* Each negative adds the positives that outrank it, ties counting half, as a share of its class. */
static void rank_part(void *argument, size_t part)
{
    ranking *work = argument;
    const cutline_data rows = *work->rows;
    const double *tp = work->positives.tp, unit = cl_unit_scale(cl_positives(&work->positives));
    cl_range range = cl_part(rows.rows, cl_row_parts(&rows), part);
    double sum = 0;
    for (size_t first = range.from; first < range.to; first += CL_BATCH) {
        size_t count = cl_min(CL_BATCH, range.to - first);
        cl_place places[CL_BATCH];
        cl_locate(&work->locator, &rows, first, count, places);
        double batch = 0;
        for (size_t i = 0, row = first; i < count; i++, row++) {
            double share = cl_mass(&rows, row) * work->inverse_support[work->classes[row]];
            batch += (1 - rows.labels[row]) * share *
                     ((tp[places[i].above] + tp[places[i].at_least]) * unit);
        }
        sum += batch;
    }
    work->sums[part] = sum;
}
CL_VECTOR_CLONES(rank_part)

/* How many classes have rows, if all of those have the same mass; else 0. */
static size_t count_if_balanced(const double *inverse_support, size_t class_count)
{
    size_t present = 0;
    double shared = 0;
    for (const double *next = inverse_support; next < inverse_support + class_count; next++) {
        if (*next == 0)
            continue;
        if (present++ > 0 && *next != shared)
            return 0;
        shared = *next;
    }
    return present;
}

bool cl_auroc_against_each(cl_arena *scratch, const cutline_data *rows, const cl_tally *tally,
                           const cutline_label *classes, const double *inverse_support,
                           size_t class_count, double *sum)
{
    *sum = 0;
    if (cl_positives(tally) == 0)
        return true;
    /* The rest then weigh the other classes alike, as in most published test sets. */
    const size_t balanced = count_if_balanced(inverse_support, class_count);
    if (balanced > 1) {
        cl_areas areas;
        if (!cl_measure_areas(scratch->job, tally, false, (cl_cells){}, &areas))
            return false;
        *sum = areas.roc * (double)(balanced - 1);
        return true;
    }
    const cl_tally running_sums = {.threshold = tally->threshold};
    ranking work = {.rows = rows, .classes = classes, .inverse_support = inverse_support};
    if (!cl_tally_like(scratch, &running_sums, cl_max_positive_cuts(tally), &work.positives))
        return false;
    for (size_t cut = cl_next_positive_cut(tally, 0); cut <= tally->last;
         cut = cl_next_positive_cut(tally, cut))
        cl_copy_cut(&work.positives, tally, cut, (cl_masses){});

    if (!cl_locator_for(scratch, &work.positives, &work.locator) ||
        !cl_run(scratch->job, cl_row_parts(rows), rows->rows, CL_FASTEST(scratch->job, rank_part),
                &work))
        return false;
    for (size_t part = 0; part < cl_row_parts(rows); part++)
        *sum += work.sums[part];
    *sum /= 2 * cl_positives(&work.positives) * cl_unit_scale(cl_positives(&work.positives));
    return true;
}
