#include "tally.h"

#include "condense.h"
#include "lanes.h"
#include "partition.h"
#include "rows.h"
#include "sort.h"

#include <float.h>

/* A running sum that keeps what rounding drops (Knuth's two-sum). */
typedef struct exact_sum {
    double sum, dropped;
} exact_sum;

/* A bucket's share of the tally, or that of all the buckets before one. */
typedef struct share {
    size_t cuts;
    double tp, fp;
} share;

/* What is left to know of 64 sorted rows once their scores are out: a bit for each. */
typedef struct marks {
    uint64_t positive, ends_cut;
} marks;

enum { MARKED_ROWS = 64 };

typedef struct tallying {
    cl_job *job;
    cl_partition partition;
    cl_entries sorted;
    marks *marks;
    share *shares;
    cl_tally *tally;
} tallying;

static inline double add_exactly(exact_sum *total, double term)
{
    double sum = total->sum + term, taken = sum - total->sum;
    total->dropped += (total->sum - (sum - taken)) + (term - taken);
    total->sum = sum;
    return sum + total->dropped;
}

static marks *marks_of(const tallying *work, size_t bucket)
{
    return work->marks + work->partition.buckets[bucket].first / MARKED_ROWS + bucket;
}

/* Reads one entry more, unless these are the `last`. */
static inline marks marks_for(const cl_entry *entry, size_t count, bool last)
{
    uint64_t positive = 0, ends_cut = (uint64_t)last << (count - 1);
    for (uint64_t i = 0; i < count; i++)
        positive |= (entry[i] & 1) << i;
    for (uint64_t i = 0; i < count - last; i++)
        ends_cut |= -((entry[i] ^ entry[i + 1]) >> 1) >> 63 << i;
    return (marks){positive, ends_cut};
}

static inline cl_entry *write_thresholds(cl_entry *out, const cl_entry *entry, uint64_t ends_cut,
                                         bool negative)
{
    if (ends_cut == UINT64_MAX) { /* no ties */
        for (size_t i = 0; i < MARKED_ROWS; i += CL_LANES) {
            cl_lane_bits some = (cl_lane_bits)cl_lanes_at(entry + i);
            cl_store_lanes(out + i, (cl_lanes)CL_SCORE_BITS(some, negative));
        }
        return out + MARKED_ROWS;
    }
    for (; ends_cut; ends_cut &= ends_cut - 1) {
        uint64_t score = CL_SCORE_BITS(entry[__builtin_ctzll(ends_cut)], negative);
        memcpy(out++, &score, sizeof score);
    }
    return out;
}

/* The bucket's distinct scores take the place of its first entries. */
static share mark_rows(cl_entry *entries, const cl_bucket *bucket, marks *next)
{
    cl_entry *threshold = entries;
    size_t positives = 0;
    for (size_t row = 0; row < bucket->count; row += MARKED_ROWS) {
        size_t left = bucket->count - row;
        marks found = *next++ = left > MARKED_ROWS ? marks_for(entries + row, MARKED_ROWS, false)
                                                   : marks_for(entries + row, left, true);
        threshold = write_thresholds(threshold, entries + row, found.ends_cut, bucket->negative);
        positives += (size_t)__builtin_popcountll(found.positive);
    }
    return (share){(size_t)(threshold - entries), (double)positives,
                   (double)(bucket->count - positives)};
}

/* Sums the masses after `before`, and writes each cut's unless `tp` is NULL. Each row overwrites
 * its cut, so that nothing branches on ties. */
static inline share add_masses(const double *mass, size_t count, const marks *marked, share before,
                               double *tp, double *fp)
{
    exact_sum hits = {0}, alarms = {0};
    share after = before;
    for (size_t row = 0, cut = 0; row < count; row++) {
        const marks *own = &marked[row / MARKED_ROWS];
        double positive = mass[row] * (double)(int)(own->positive >> row % MARKED_ROWS & 1);
        after.tp = before.tp + add_exactly(&hits, positive);
        after.fp = before.fp + add_exactly(&alarms, mass[row] - positive);
        if (tp) {
            tp[cut] = after.tp;
            fp[cut] = after.fp;
        }
        cut += own->ends_cut >> row % MARKED_ROWS & 1;
    }
    return after;
}

/* For four rows, by which of them end a cut and which are chosen: how many are chosen up to the
 * first end, the second, and so on. Lanes past the last end count all four rows. */
#define COUNT(rows) (0x4332322132212110 >> 4 * (rows)&7)
#define UP_TO(ends, chosen) COUNT(((ends) ^ ((ends)-1)) & (chosen))
#define LATER(ends) ((ends) & ((ends)-1))
#define LANES(e, c)                                                                                \
    {                                                                                              \
        UP_TO(e, c), UP_TO(LATER(e), c), UP_TO(LATER(LATER(e)), c), COUNT(c)                       \
    }
#define FOUR(e, c) LANES(e, c), LANES(e, (c) + 1), LANES(e, (c) + 2), LANES(e, (c) + 3)
#define ALL(e)                                                                                     \
    {                                                                                              \
        FOUR(e, 0), FOUR(e, 4), FOUR(e, 8), FOUR(e, 12)                                            \
    }
static const cl_lanes chosen_up_to[16][16] = {ALL(0),  ALL(1),  ALL(2),  ALL(3), ALL(4),  ALL(5),
                                              ALL(6),  ALL(7),  ALL(8),  ALL(9), ALL(10), ALL(11),
                                              ALL(12), ALL(13), ALL(14), ALL(15)};

static void add_rows(const marks *marked, share before, size_t cuts, double *tp, double *fp)
{
    cl_lanes hits = cl_same_lanes(before.tp), alarms = cl_same_lanes(before.fp);
    for (size_t cut = 0; cut < cuts;) {
        marks own = *marked++;
        for (size_t row = 0; row < MARKED_ROWS; row += 4, own.positive >>= 4, own.ends_cut >>= 4) {
            size_t ends = own.ends_cut & 15, positive = own.positive & 15, negative = positive ^ 15;
            cl_put_lanes(tp, cut, cuts, hits + chosen_up_to[ends][positive]);
            cl_put_lanes(fp, cut, cuts, alarms + chosen_up_to[ends][negative]);
            hits += chosen_up_to[0][positive];
            alarms += chosen_up_to[0][negative];
            cut += COUNT(ends);
        }
    }
}

static void sort_bucket(void *argument, size_t index)
{
    const tallying *work = argument;
    const cl_bucket *bucket = &work->partition.buckets[index];
    cl_entries sorted = cl_entries_from(work->sorted, bucket->first), dealt;
    cl_arena scratch = {.job = work->job};
    if (cl_take_entries(&scratch, bucket->count, sorted.mass, &dealt)) {
        cl_copy_bucket(&work->partition, bucket, dealt);
        cl_sort(work->job, sorted, dealt, bucket->count);
        marks *marked = marks_of(work, index);
        share own = mark_rows(sorted.entry, bucket, marked);
        work->shares[index] = sorted.mass ? add_masses(sorted.mass, bucket->count, marked,
                                                       (share){.cuts = own.cuts}, NULL, NULL)
                                          : own;
    }
    cl_release(&scratch);
}
CL_AVX2_TWIN(sort_bucket)

/* Ties leave a gap after a bucket's thresholds. */
static void close_gaps(const tallying *work)
{
    for (size_t i = 0; i < work->partition.count; i++) {
        size_t from = work->partition.buckets[i].first, to = work->shares[i].cuts;
        if (from != to)
            memmove(work->sorted.entry + to, work->sorted.entry + from,
                    (work->shares[i + 1].cuts - to) * sizeof(cl_entry));
    }
}

static void write_bucket(void *argument, size_t index)
{
    const tallying *work = argument;
    const cl_bucket *bucket = &work->partition.buckets[index];
    const share before = work->shares[index];
    double *tp = work->tally->tp + 1 + before.cuts, *fp = work->tally->fp + 1 + before.cuts;
    if (work->sorted.mass)
        add_masses(work->sorted.mass + bucket->first, bucket->count, marks_of(work, index), before,
                   tp, fp);
    else
        add_rows(marks_of(work, index), before, work->shares[index + 1].cuts - before.cuts, tp, fp);
    if (index == 0) /* work for one thread, while the others write */
        close_gaps(work);
}
CL_AVX2_TWIN(write_bucket)

/* Finite, and above `top` even when both are rounded to float. Nothing finite is above DBL_MAX. */
static double just_above(double top)
{
    double above = nextafterf((float)top, INFINITY);
    return isfinite(above) ? above : fmax(0x1p128, nextafter(top, INFINITY));
}

/* Turns each bucket's share into that of the buckets before it, and puts the total at the end. */
static void accumulate_shares(share *shares, size_t count)
{
    share before = {0};
    for (size_t i = 0; i < count; i++) {
        share own = shares[i];
        shares[i] = before;
        before = (share){before.cuts + own.cuts, before.tp + own.tp, before.fp + own.fp};
    }
    shares[count] = before;
}

static bool sort_rows(cl_arena *scratch, const cutline_data *data, tallying *work)
{
    cl_arena dealt = {.job = work->job};
    bool done = cl_partition_rows(scratch, &dealt, data, &work->partition);
    size_t buckets = work->partition.count;
    work->shares = cl_take(scratch, buckets + 1, sizeof(share));
    work->marks = cl_take(scratch, data->rows / MARKED_ROWS + buckets + 1, sizeof(marks));
    done = done && cl_run(work->job, buckets, data->rows, CL_FASTEST(work->job, sort_bucket), work);
    cl_release(&dealt);
    return done;
}

static bool fill_tally(cl_arena *arena, cl_arena *scratch, const cutline_data *data,
                       cl_tally *tally)
{
    /* The entries become the thresholds in place, which keeps the peak at 24 bytes a row. */
    cl_entry *entries = cl_take(arena, data->rows + 1, sizeof *entries);
    double *masses = cl_has_masses(data) ? cl_take(scratch, data->rows, sizeof *masses) : NULL;
    if (!entries || (cl_has_masses(data) && !masses))
        return false;
    tallying work = {.job = arena->job, .sorted = {entries + 1, masses}, .tally = tally};
    if (!sort_rows(scratch, data, &work))
        return false;

    size_t buckets = work.partition.count;
    accumulate_shares(work.shares, buckets);
    tally->last = work.shares[buckets].cuts;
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
