#include "tally/tally.h"

#include "base/processor.h"
#include "base/rows.h"
#include "sort/condense.h"
#include "tally/cumulate.h"

#include <float.h>
#include <stdcountof.h>

typedef struct tallying {
    cl_job *job;
    cl_partition partition;
    double *scores; /* of the cuts, if wanted; a bucket's start at the place of its first row */
    double *masses; /* of the sorted rows */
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
    CL_SCOPED cl_arena scratch = {.job = work->job};
    const void *sorted = cl_sort_bucket(&scratch, &work->partition, bucket,
                                        work->masses ? work->masses + bucket->first : nullptr);
    const bool abridged = work->tally->detail == CL_ABRIDGED;
    double *list = work->scores ? work->scores + bucket->first : nullptr;
    row_flags *flags = flags_of(work, index);
    if (sorted)
        work->bucket_totals[index] =
            work->partition.narrow
                ? flag_rows(sorted, sizeof(cl_narrow_entry), bucket, abridged, flags, list)
                : flag_rows(sorted, sizeof(cl_entry), bucket, abridged, flags, list);
}
CL_VECTOR_CLONES(sort_bucket)

/* A bucket may have fewer cuts than rows. */
static void close_gaps(const tallying *work)
{
    for (size_t i = 0; i < work->partition.count; i++) {
        size_t from = work->partition.buckets[i].first, to = work->bucket_totals[i].cuts;
        if (from != to)
            memmove(work->scores + to, work->scores + from,
                    (work->bucket_totals[i + 1].cuts - to) * sizeof(double));
    }
}

static void write_bucket(void *argument, size_t index)
{
    const tallying *work = argument;
    const cl_tally *tally = work->tally;
    const cl_bucket *bucket = &work->partition.buckets[index];
    const totals before = work->bucket_totals[index];
    const size_t first = 1 + before.cuts, cuts = work->bucket_totals[index + 1].cuts - before.cuts;
    if (work->masses)
        write_steps(work->masses + bucket->first, bucket->count, flags_of(work, index),
                    cl_positive_steps(tally) + first, cl_negative_steps(tally) + first);
    else
        add_rows(flags_of(work, index), before, cuts, tally->tp + first, tally->fp + first);
    if (work->scores && index == 0) /* work for one thread, while the others write */
        close_gaps(work);
}
CL_VECTOR_CLONES(write_bucket)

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
    if (!cl_partition_rows(scratch, &pieces, data, &work->partition))
        return false;
    const size_t rows = data->rows, buckets = work->partition.count;
    work->bucket_totals = cl_take(scratch, buckets + 1, sizeof(totals));
    work->flags = cl_take(scratch, rows / FLAGGED_ROWS + buckets + 1, sizeof(row_flags));
    if (cl_has_masses(data))
        work->masses = cl_take(scratch, rows, sizeof *work->masses);
    return cl_run(work->job, buckets, rows, CL_FASTEST(work->job, sort_bucket), work);
}

/* Takes room for cuts 0 to `most`, and sets cut 0 as far as it is known. */
static bool take_mass_columns(cl_arena *arena, size_t most, bool weighted, cl_tally *tally)
{
    double **columns[] = {
        &tally->tp,           &tally->fp, &tally->fn, &tally->tn, &tally->positive_step,
        &tally->negative_step};
    for (size_t i = 0; i < (weighted ? countof(columns) : 2); i++) {
        if (!(*columns[i] = cl_take(arena, most + 1, sizeof(double))))
            return false;
        **columns[i] = 0;
    }
    return true;
}

/* Leaves rows with masses as steps. */
static bool fill_tally(cl_arena *arena, const cutline_data *data, bool thresholds, cl_tally *tally)
{
    CL_SCOPED cl_arena scratch = {.job = arena->job};
    if (thresholds && !(tally->threshold = cl_take(arena, data->rows + 1, sizeof(double))))
        return false;
    tallying work = {
        .job = arena->job, .scores = thresholds ? tally->threshold + 1 : nullptr, .tally = tally};
    if (!sort_rows(&scratch, data, &work))
        return false;

    size_t buckets = work.partition.count;
    accumulate_totals(work.bucket_totals, buckets);
    tally->last = work.bucket_totals[buckets].cuts;
    return take_mass_columns(arena, tally->last, data->weights, tally) &&
           cl_run(work.job, buckets, data->rows, CL_FASTEST(work.job, write_bucket), &work);
}

static cl_tally empty_tally(bool weighted)
{
    return (cl_tally){.scale = {1, 1}, .rounding = weighted ? 16 * DBL_EPSILON : 0};
}

void cl_set_first_threshold(cl_tally *tally)
{
    tally->threshold[0] = tally->last ? cl_just_above(CUTLINE_FLOAT32, tally->threshold[1]) : NAN;
}

bool cl_tally_room(cl_arena *arena, size_t most, bool weighted, cl_tally *tally)
{
    *tally = empty_tally(weighted);
    tally->threshold = cl_take(arena, most + 1, sizeof(double));
    return tally->threshold && take_mass_columns(arena, most, weighted, tally);
}

static bool tally_rows(cl_arena *arena, const cutline_data *data, cl_detail detail, bool thresholds,
                       cl_tally *tally)
{
    *tally = empty_tally(data->weights);
    CL_SCOPED cl_arena scratch = {.job = arena->job};
    cutline_data rows = *data;
    if (!cl_condense_rows(&scratch, &rows))
        return false;
    tally->abridgeable = !cl_has_masses(data);
    tally->detail = cl_has_masses(&rows) ? CL_EVERY_CUT : detail;
    if (!fill_tally(arena, &rows, thresholds, tally))
        return false;
    if (thresholds)
        cl_set_first_threshold(tally);
    return !cl_has_masses(&rows) || cl_accumulate_steps(arena->job, tally);
}

bool cl_tally_rows(cl_arena *arena, const cutline_data *data, cl_tally *tally)
{
    return tally_rows(arena, data, CL_EVERY_CUT, true, tally);
}

bool cl_tally_abridged(cl_arena *arena, const cutline_data *data, bool thresholds, cl_tally *tally)
{
    return tally_rows(arena, data, CL_ABRIDGED, thresholds, tally);
}

bool cl_tally_like(cl_arena *arena, const cl_tally *like, size_t most, cl_tally *tally)
{
    *tally = (cl_tally){.threshold = cl_take(arena, most + 1, sizeof(double)),
                        .scale = like->scale,
                        .format = like->format,
                        .rounding = like->rounding};
    if (!tally->threshold || !take_mass_columns(arena, most, like->fn, tally))
        return false;
    tally->threshold[0] = like->threshold[0];
    if (like->fn) {
        tally->fn[0] = like->fn[0];
        tally->tn[0] = like->tn[0];
    }
    return true;
}

void cl_append_step(cl_tally *tally, double threshold, cl_masses step)
{
    size_t cut = ++tally->last;
    tally->threshold[cut] = threshold;
    cl_positive_steps(tally)[cut] = step.positive;
    cl_negative_steps(tally)[cut] = step.negative;
}

void cl_copy_cut(cl_tally *to, const cl_tally *from, size_t cut, cl_masses step)
{
    cl_append_step(to, from->threshold[cut], step);
    to->tp[to->last] = from->tp[cut];
    to->fp[to->last] = from->fp[cut];
    if (to->fn) {
        to->fn[to->last] = from->fn[cut];
        to->tn[to->last] = from->tn[cut];
    }
}

static void accumulate_from_one_end(void *argument, size_t from_below)
{
    constexpr size_t LINE_CUTS = CL_CACHE_LINE / sizeof(double);
    constexpr size_t CUTS_AHEAD = 32 * LINE_CUTS;
    const cl_tally tally = *(const cl_tally *)argument;
    const double *positive = cl_positive_steps(&tally), *negative = cl_negative_steps(&tally);
    double *positives = from_below ? tally.fn : tally.tp,
           *negatives = from_below ? tally.tn : tally.fp;
    cl_mass_sum total = {};
    positives[from_below ? tally.last : 0] = negatives[from_below ? tally.last : 0] = 0;
    for (size_t i = 0; i < tally.last; i++) {
        size_t cut = from_below ? tally.last - i : i + 1;
        if (i % LINE_CUTS == 0 && i + CUTS_AHEAD < tally.last) {
            const size_t ahead = from_below ? cut - CUTS_AHEAD : cut + CUTS_AHEAD;
            __builtin_prefetch(positive + ahead);
            __builtin_prefetch(negative + ahead);
            __builtin_prefetch(positives + ahead);
            __builtin_prefetch(negatives + ahead);
        }
        cl_mass_pair sum = cl_add_masses(&total, (cl_mass_pair){positive[cut], negative[cut]});
        positives[cut - from_below] = sum[0];
        negatives[cut - from_below] = sum[1];
    }
}
CL_VECTOR_CLONES(accumulate_from_one_end)

bool cl_accumulate_steps(cl_job *job, cl_tally *tally)
{
    return cl_run(job, tally->fn ? 2 : 1, tally->last, CL_FASTEST(job, accumulate_from_one_end),
                  tally);
}

double cl_sum_of_steps(const double *so_far, const double *step, size_t earlier, size_t later)
{
    constexpr double MOST_CANCELLATION = 256;
    double difference = so_far[later] - so_far[earlier];
    if (difference * MOST_CANCELLATION > so_far[later])
        return difference;
    /* Summing in blocks keeps the error of a long sum small. */
    constexpr size_t BLOCK = 4096;
    double sum = 0;
    for (size_t from = earlier; from < later; from += BLOCK) {
        size_t to = cl_min(from + BLOCK, later);
        cl_lanes block = {};
        for (size_t cut = from; cut < to; cut += CL_LANES)
            block += cl_load_terms(step, cut + 1, to);
        sum += cl_add_lanes(block);
    }
    return sum;
}

cl_scale cl_scale_to(double prevalence, double positives, double negatives)
{
    if (isnan(prevalence) || positives == 0 || negatives == 0)
        return (cl_scale){1, 1};
    double total = positives + negatives;
    return (cl_scale){prevalence * total / positives, (1 - prevalence) * total / negatives};
}

const uint32_t *cl_positive_cuts(cl_arena *arena, const cl_tally *tally, size_t *count)
{
    constexpr size_t LEAP = 32;
    const double *tp = tally->tp;
    const size_t last = tally->last;
    const bool few_cases = tally->rounding == 0 && cl_positives(tally) < (double)last;
    uint32_t *cuts =
        cl_take(arena, 1 + (few_cases ? (size_t)cl_positives(tally) : last), sizeof *cuts);
    size_t found = 0;
    for (size_t from = 0; cuts && from < last; from += LEAP) {
        const size_t to = cl_min(from + LEAP, last);
        cl_prefetch_ahead(tp + from, LEAP * sizeof *tp);
        for (size_t cut = tp[to] > tp[from] ? from : to; cut < to; cut++) {
            cuts[found] = (uint32_t)cut + 1;
            found += tp[cut + 1] > tp[cut];
        }
    }
    *count = found;
    return cuts;
}

size_t cl_cut_at(const cl_tally *tally, double cutoff)
{
    size_t cut = 0;
    for (size_t candidates = tally->last + 1; candidates > 1; candidates -= candidates / 2)
        cut += tally->threshold[cut + candidates / 2] >= cutoff ? candidates / 2 : 0;
    return cut;
}
