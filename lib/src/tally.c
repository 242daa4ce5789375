#include "tally.h"

#include "condense.h"
#include "lanes.h"
#include "partition.h"
#include "rows.h"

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

typedef struct tallying {
    cl_job *job;
    cl_entries items;
    cl_partition partition;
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

static share share_of(cl_entries items, size_t count)
{
    size_t cuts = 1, positives = items.entry[0] & 1;
    for (size_t i = 1; i < count; i++) {
        cuts += cl_scores_differ(items.entry[i - 1], items.entry[i]);
        positives += items.entry[i] & 1;
    }
    share own = {cuts, (double)positives, (double)(count - positives)};
    exact_sum tp = {0}, fp = {0};
    for (size_t i = 0; items.mass && i < count; i++) {
        double positive = items.mass[i] * (double)(items.entry[i] & 1);
        own.tp = add_exactly(&tp, positive);
        own.fp = add_exactly(&fp, items.mass[i] - positive);
    }
    return own;
}

static void sort_bucket(void *argument, size_t index)
{
    const tallying *work = argument;
    cl_bucket bucket = work->partition.buckets[index];
    cl_entries items = cl_entries_from(work->items, bucket.first);
    cl_arena scratch = {.job = work->job};
    cl_entries spare = {cl_take(&scratch, bucket.count, sizeof(cl_entry)),
                        items.mass ? cl_take(&scratch, bucket.count, sizeof(double)) : NULL};
    if (spare.entry && (spare.mass || !items.mass)) {
        cl_sort(items, spare, bucket.count);
        work->shares[index] = share_of(items, bucket.count);
    }
    cl_release(&scratch);
}
CL_AVX2_TWIN(sort_bucket)

/* Where the writing of one bucket's cuts has got to. */
typedef struct writer {
    cl_entries items;
    bool negative;
    double *tp, *fp;
    share before;
    size_t cut;
    cl_entry previous;
    int64_t rows[2];   /* by label, from the start of the tally; without masses */
    exact_sum mass[2]; /* by label, from the start of the bucket; with masses */
} writer;

/* Each row overwrites its cut, so the last of a tie stays and nothing branches on ties. The
 * bucket's distinct scores take the place of its first entries. */
static inline void write_rows(writer *out, size_t first, size_t at_once)
{
    cl_entry entry[CL_AT_ONCE];
    for (size_t i = 0; i < at_once; i++)
        entry[i] = out->items.entry[first + i];
    for (size_t i = 0; i < at_once; i++) {
        int64_t label = (int64_t)(entry[i] & 1);
        size_t cut = out->cut += cl_scores_differ(out->previous, entry[i]);
        out->previous = entry[i];
        double score = cl_entry_score(entry[i], out->negative);
        memcpy(&out->items.entry[cut], &score, sizeof score);
        if (out->items.mass) {
            double mass = out->items.mass[first + i], positive = mass * (double)label;
            out->tp[cut] = out->before.tp + add_exactly(&out->mass[1], positive);
            out->fp[cut] = out->before.fp + add_exactly(&out->mass[0], mass - positive);
        } else {
            out->tp[cut] = (double)(out->rows[1] += label);
            out->fp[cut] = (double)(out->rows[0] += 1 - label);
        }
    }
}

static void write_bucket(void *argument, size_t index)
{
    const tallying *work = argument;
    const cl_bucket bucket = work->partition.buckets[index];
    const share before = work->shares[index];
    writer out = {.items = cl_entries_from(work->items, bucket.first),
                  .negative = bucket.negative,
                  .tp = work->tally->tp + 1 + before.cuts,
                  .fp = work->tally->fp + 1 + before.cuts,
                  .before = before,
                  .previous = work->items.entry[bucket.first]};
    size_t row = 0;
    if (!out.items.mass) {
        out.rows[0] = (int64_t)before.fp;
        out.rows[1] = (int64_t)before.tp;
        for (; row + CL_AT_ONCE <= bucket.count; row += CL_AT_ONCE)
            write_rows(&out, row, CL_AT_ONCE);
    }
    for (; row < bucket.count; row++)
        write_rows(&out, row, 1);
}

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

static bool fill_tally(cl_arena *arena, cl_arena *scratch, const cutline_data *data,
                       cl_tally *tally)
{
    /* The entries become the thresholds in place, which keeps the peak at 24 bytes a row. */
    cl_entry *entries = cl_take(arena, data->rows + 1, sizeof *entries);
    double *masses = cl_has_masses(data) ? cl_take(scratch, data->rows, sizeof *masses) : NULL;
    if (!entries || (cl_has_masses(data) && !masses))
        return false;
    tallying work = {.job = arena->job, .items = {entries + 1, masses}, .tally = tally};
    if (!cl_partition_rows(scratch, data, work.items, &work.partition))
        return false;

    size_t buckets = work.partition.count;
    work.shares = cl_take(scratch, buckets + 1, sizeof(share));
    if (!work.shares ||
        !cl_run(work.job, buckets, data->rows, CL_FASTEST(work.job, sort_bucket), &work))
        return false;
    accumulate_shares(work.shares, buckets);

    tally->last = work.shares[buckets].cuts;
    tally->tp = cl_take(arena, tally->last + 1, sizeof(double));
    tally->fp = cl_take(arena, tally->last + 1, sizeof(double));
    if (!tally->tp || !tally->fp || !cl_run(work.job, buckets, data->rows, write_bucket, &work))
        return false;
    for (size_t i = 0; i < buckets; i++) {
        size_t from = work.partition.buckets[i].first, to = work.shares[i].cuts;
        if (from != to)
            memmove(entries + 1 + to, entries + 1 + from,
                    (work.shares[i + 1].cuts - to) * sizeof *entries);
    }
    tally->threshold = (double *)entries;
    tally->tp[0] = tally->fp[0] = 0;
    return true;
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
