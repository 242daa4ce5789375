#include "tally/tally.h"

#include "base/processor.h"
#include "base/rows.h"
#include "sort/condense.h"
#include "sort/sort.h"
#include "tally/cumulate.h"

#include <float.h>

typedef struct tallying {
    cl_job *job;
    cl_partition partition;
    cl_entries sorted;
    row_flags *flags;
    totals *bucket_totals;
    cl_tally *tally;
} tallying;

static row_flags *flags_of(const tallying *work, size_t bucket)
{
    return work->flags + work->partition.buckets[bucket].first / FLAGGED_ROWS + bucket;
}

static void sort_bucket(void *argument, size_t index)
{
    const tallying *work = argument;
    const cl_bucket *bucket = &work->partition.buckets[index];
    cl_entries sorted = cl_entries_from(work->sorted, bucket->first), unsorted;
    CL_SCOPED cl_arena scratch = {.job = work->job};
    if (cl_take_entries(&scratch, bucket->count, sorted.mass, &unsorted)) {
        cl_copy_bucket(&work->partition, bucket, unsorted);
        cl_sort(work->job, sorted, unsorted, bucket->count);
        row_flags *flags = flags_of(work, index);
        totals own = flag_rows(sorted.entry, bucket, flags);
        work->bucket_totals[index] = sorted.mass
                                         ? add_masses(sorted.mass, bucket->count, flags,
                                                      (totals){.cuts = own.cuts}, nullptr, nullptr)
                                         : own;
    }
}
CL_VECTOR_CLONES(sort_bucket)

/* Ties leave a gap after a bucket's thresholds. */
static void close_gaps(const tallying *work)
{
    for (size_t i = 0; i < work->partition.count; i++) {
        size_t from = work->partition.buckets[i].first, to = work->bucket_totals[i].cuts;
        if (from != to)
            memmove(work->sorted.entry + to, work->sorted.entry + from,
                    (work->bucket_totals[i + 1].cuts - to) * sizeof(cl_entry));
    }
}

static void write_bucket(void *argument, size_t index)
{
    const tallying *work = argument;
    const cl_bucket *bucket = &work->partition.buckets[index];
    const totals before = work->bucket_totals[index];
    double *tp = work->tally->tp + 1 + before.cuts, *fp = work->tally->fp + 1 + before.cuts;
    if (work->sorted.mass)
        add_masses(work->sorted.mass + bucket->first, bucket->count, flags_of(work, index), before,
                   tp, fp);
    else
        add_rows(flags_of(work, index), before, work->bucket_totals[index + 1].cuts - before.cuts,
                 tp, fp);
    if (index == 0) /* work for one thread, while the others write */
        close_gaps(work);
}
CL_VECTOR_CLONES(write_bucket)

/* Finite, and above `top` even when both are rounded to float. Nothing finite is above DBL_MAX. */
static double just_above(double top)
{
    double above = nextafterf((float)top, INFINITY);
    return isfinite(above) ? above : fmax(0x1p128, nextafter(top, INFINITY));
}

/* Turns each bucket's totals into those of the buckets before it, and puts the sum at the end. */
static void accumulate_totals(totals *bucket_totals, size_t count)
{
    totals before = {};
    for (size_t i = 0; i < count; i++) {
        totals own = bucket_totals[i];
        bucket_totals[i] = before;
        before = (totals){before.cuts + own.cuts, before.tp + own.tp, before.fp + own.fp};
    }
    bucket_totals[count] = before;
}

static bool sort_rows(cl_arena *scratch, const cutline_data *data, tallying *work)
{
    CL_SCOPED cl_arena pieces = {.job = work->job};
    bool done = cl_partition_rows(scratch, &pieces, data, &work->partition);
    size_t buckets = work->partition.count;
    work->bucket_totals = cl_take(scratch, buckets + 1, sizeof(totals));
    work->flags = cl_take(scratch, data->rows / FLAGGED_ROWS + buckets + 1, sizeof(row_flags));
    done = done && cl_run(work->job, buckets, data->rows, CL_FASTEST(work->job, sort_bucket), work);
    return done;
}

static bool fill_tally(cl_arena *arena, cl_arena *scratch, const cutline_data *data,
                       cl_tally *tally)
{
    /* The entries become the thresholds in place, which keeps the peak at 24 bytes a row. */
    cl_entry *entries = cl_take(arena, data->rows + 1, sizeof *entries);
    double *masses = cl_has_masses(data) ? cl_take(scratch, data->rows, sizeof *masses) : nullptr;
    if (!entries || (cl_has_masses(data) && !masses))
        return false;
    tallying work = {.job = arena->job, .sorted = {entries + 1, masses}, .tally = tally};
    if (!sort_rows(scratch, data, &work))
        return false;

    size_t buckets = work.partition.count;
    accumulate_totals(work.bucket_totals, buckets);
    tally->last = work.bucket_totals[buckets].cuts;
    tally->threshold = (double *)entries;
    tally->tp = cl_take(arena, tally->last + 1, sizeof(double));
    tally->fp = cl_take(arena, tally->last + 1, sizeof(double));
    if (!tally->tp || !tally->fp)
        return false;
    tally->tp[0] = tally->fp[0] = 0;
    return cl_run(work.job, buckets, data->rows, CL_FASTEST(work.job, write_bucket), &work);
}

bool cl_tally_rows(cl_arena *arena, const cutline_data *data, cl_tally *tally)
{
    *tally = (cl_tally){.scale = {1, 1}, .rounding = data->weights ? 16 * DBL_EPSILON : 0};
    cl_arena scratch = {.job = arena->job};
    cutline_data rows = *data;
    bool done = cl_condense_rows(&scratch, &rows) && fill_tally(arena, &scratch, &rows, tally);
    cl_release(&scratch);
    if (done)
        tally->threshold[0] = tally->last ? just_above(tally->threshold[1]) : NAN;
    return done;
}

bool cl_tally_like(cl_arena *arena, const cl_tally *like, size_t most, cl_tally *tally)
{
    double *columns = cl_take(arena, most + 1, 3 * sizeof(double));
    if (!columns)
        return false;
    *tally = (cl_tally){.threshold = columns,
                        .tp = columns + (most + 1),
                        .fp = columns + 2 * (most + 1),
                        .scale = like->scale,
                        .format = like->format,
                        .rounding = like->rounding};
    tally->threshold[0] = like->threshold[0];
    tally->tp[0] = tally->fp[0] = 0;
    return true;
}

cl_scale cl_scale_to(double prevalence, double positives, double negatives)
{
    if (isnan(prevalence) || positives == 0 || negatives == 0)
        return (cl_scale){1, 1};
    double total = positives + negatives;
    return (cl_scale){prevalence * total / positives, (1 - prevalence) * total / negatives};
}

size_t cl_cut_at(const cl_tally *tally, double threshold)
{
    size_t cut = 0;
    for (size_t candidates = tally->last + 1; candidates > 1; candidates -= candidates / 2)
        cut += tally->threshold[cut + candidates / 2] >= threshold ? candidates / 2 : 0;
    return cut;
}
