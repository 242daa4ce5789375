#include "tally.h"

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

/* Each row overwrites its cut, so the last of a tie stays and nothing branches on ties. The
 * bucket's distinct scores take the place of its first entries. */
static void write_bucket(void *argument, size_t index)
{
    const tallying *work = argument;
    const cl_bucket bucket = work->partition.buckets[index];
    const cl_entries items = cl_entries_from(work->items, bucket.first);
    const share before = work->shares[index];
    double *tp = work->tally->tp + 1 + before.cuts, *fp = work->tally->fp + 1 + before.cuts;
    exact_sum positive_mass = {0}, negative_mass = {0};
    int64_t positives = 0;
    cl_entry previous = items.entry[0];
    for (size_t i = 0, cut = 0; i < bucket.count; i++) {
        cl_entry entry = items.entry[i];
        cut += cl_scores_differ(previous, entry);
        previous = entry;
        double score = cl_entry_score(entry, bucket.negative);
        memcpy(&items.entry[cut], &score, sizeof score);
        if (items.mass) {
            double positive = items.mass[i] * (double)(entry & 1);
            tp[cut] = before.tp + add_exactly(&positive_mass, positive);
            fp[cut] = before.fp + add_exactly(&negative_mass, items.mass[i] - positive);
        } else {
            positives += (int64_t)(entry & 1);
            tp[cut] = before.tp + (double)positives;
            fp[cut] = before.fp + (double)((int64_t)i + 1 - positives);
        }
    }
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
    if (!work.shares || !cl_run(work.job, buckets, data->rows, sort_bucket, &work))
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
    bool done = fill_tally(arena, &scratch, data, tally);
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
