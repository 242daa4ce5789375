/* From one sorted bucket to its cuts, in two steps: its rows are flagged, and once the buckets
 * before it have been counted, the flags are added up. Only tally.c includes this, to compile it
 * into each of its tasks' clones. */
#pragma once

#include "base/lanes.h"
#include "sort/bucket.h"
#include "tally/mass_sum.h"

/* What a bucket adds to the tally, or all the buckets before one. */
typedef struct totals {
    size_t cuts;
    double tp, fp; /* as numbers of rows */
} totals;

/* What is left to know of 64 sorted rows once their scores are out: a bit for each. */
typedef struct row_flags {
    uint64_t positive, ends_cut;
} row_flags;

constexpr size_t FLAGGED_ROWS = 64;

/* Reads one entry more, unless these are the `last`. */
static inline row_flags flags_for(const cl_entry *entry, size_t count, bool last)
{
    uint64_t positive = 0, ends_cut = (uint64_t)last << (count - 1);
    for (uint64_t i = 0; i < count; i++)
        positive |= (entry[i] & 1) << i;
    for (uint64_t i = 0; i < count - last; i++)
        ends_cut |= -((entry[i] ^ entry[i + 1]) >> 1) >> 63 << i;
    return (row_flags){positive, ends_cut};
}

/* The same in lanes of half the width, for half as many rows. */
static inline row_flags half_flags_for(const cl_narrow_entry *entry, size_t count, bool last)
{
    uint32_t positive = 0, ends_cut = (uint32_t)last << (count - 1);
    for (uint32_t i = 0; i < (uint32_t)count; i++)
        positive |= (entry[i] & 1) << i;
    for (uint32_t i = 0; i < (uint32_t)count - last; i++)
        ends_cut |= -((entry[i] ^ entry[i + 1]) >> 1) >> 31 << i;
    return (row_flags){positive, ends_cut};
}

static inline row_flags narrow_flags_for(const cl_narrow_entry *entry, size_t count, bool last)
{
    constexpr size_t HALF = FLAGGED_ROWS / 2;
    if (count <= HALF)
        return half_flags_for(entry, count, last);
    const row_flags low = half_flags_for(entry, HALF, false),
                    high = half_flags_for(entry + HALF, count - HALF, last);
    return (row_flags){low.positive | high.positive << HALF, low.ends_cut | high.ends_cut << HALF};
}

/* The ends of the cuts that hold a positive, and of their neighbours. The first and last row pass
 * for positives, since the rows beyond them may be. */
static inline uint64_t ends_beside_positives(row_flags rows, size_t count)
{
    const uint64_t ends = rows.ends_cut, tied = ~ends;
    const uint64_t marked = rows.positive | 1 | UINT64_C(1) << (count - 1);
    /* A carry runs along a tie to its end. */
    const uint64_t own = ends & (marked | (tied + (marked & tied)));
    const uint64_t next = tied + (own << 1);
    uint64_t starts = marked;
    for (uint64_t reach = 1, joined = tied; reach < FLAGGED_ROWS; reach *= 2) {
        starts |= joined & starts >> reach;
        joined &= joined >> reach;
    }
    return ends & (own | next | starts >> 1);
}

static inline void list_scores(double *out, const cl_entry *entry, uint64_t ends_cut, bool negative)
{
    if (ends_cut == UINT64_MAX) { /* no ties */
        for (size_t i = 0; i < FLAGGED_ROWS; i += CL_LANES) {
            cl_lane_bits some = (cl_lane_bits)cl_lanes_at(entry + i);
            cl_store_lanes(out + i, (cl_lanes)CL_SCORE_BITS(some, negative));
        }
        return;
    }
    for (; ends_cut; ends_cut &= ends_cut - 1)
        *out++ = cl_from_bits(CL_SCORE_BITS(entry[__builtin_ctzll(ends_cut)], negative));
}

static inline void list_narrow_scores(double *out, const cl_narrow_entry *entry, uint64_t ends_cut,
                                      bool negative)
{
    if (ends_cut == UINT64_MAX) {
        for (size_t i = 0; i < FLAGGED_ROWS; i++)
            out[i] = cl_narrow_score(entry[i], negative);
        return;
    }
    for (; ends_cut; ends_cut &= ends_cut - 1)
        *out++ = cl_narrow_score(entry[__builtin_ctzll(ends_cut)], negative);
}

/* A `list`, if there is one, gets each cut's score. `size` is that of an entry. */
[[gnu::always_inline]] static inline totals flag_rows(const void *entries, size_t size,
                                                      const cl_bucket *bucket, bool abridged,
                                                      row_flags *next, double *list)
{
    const bool narrow = size == sizeof(cl_narrow_entry);
    size_t cuts = 0, positives = 0;
    for (size_t row = 0; row < bucket->count; row += FLAGGED_ROWS) {
        const size_t left = bucket->count - row;
        const void *some = (const char *)entries + row * size;
        row_flags found;
        if (left > FLAGGED_ROWS)
            found = narrow ? narrow_flags_for(some, FLAGGED_ROWS, false)
                           : flags_for(some, FLAGGED_ROWS, false);
        else
            found = narrow ? narrow_flags_for(some, left, true) : flags_for(some, left, true);
        if (abridged)
            found.ends_cut = ends_beside_positives(found, cl_min(left, FLAGGED_ROWS));
        *next++ = found;
        if (list) {
            cl_prefetch_ahead(list + cuts, FLAGGED_ROWS * sizeof *list);
            if (narrow)
                list_narrow_scores(list + cuts, some, found.ends_cut, bucket->negative);
            else
                list_scores(list + cuts, some, found.ends_cut, bucket->negative);
        }
        cuts += (size_t)__builtin_popcountll(found.ends_cut);
        positives += (size_t)__builtin_popcountll(found.positive);
    }
    return (totals){cuts, (double)positives, (double)(bucket->count - positives)};
}

/* Each row overwrites its cut's, so nothing branches on ties. Returns how many cuts they end. */
static inline size_t write_tied_steps(const double *mass, size_t count, row_flags flags,
                                      cl_mass_sum *tied, double *positive_step,
                                      double *negative_step)
{
    size_t cut = 0;
    for (size_t row = 0; row < count; row++) {
        const uint64_t positive = flags.positive >> row & 1, ends_cut = flags.ends_cut >> row & 1;
        cl_pair_bits term = cl_bits(mass[row]) & (cl_pair_bits){-positive, positive - 1};
        cl_mass_pair step = cl_add_masses(tied, (cl_mass_pair)term);
        positive_step[cut] = step[0];
        negative_step[cut] = step[1];
        tied->sum = (cl_mass_pair)((cl_pair_bits)tied->sum & (ends_cut - 1));
        tied->dropped = (cl_mass_pair)((cl_pair_bits)tied->dropped & (ends_cut - 1));
        cut += ends_cut;
    }
    return cut;
}

/* Writes the masses at each score. */
static inline void write_steps(const double *restrict mass, size_t count, const row_flags *flags,
                               double *restrict positive_step, double *restrict negative_step)
{
    cl_mass_sum tied = {};
    for (size_t first = 0, cut = 0; first < count; first += FLAGGED_ROWS) {
        const row_flags own = *flags++;
        cl_prefetch_ahead(positive_step + cut, FLAGGED_ROWS * sizeof(double));
        cl_prefetch_ahead(negative_step + cut, FLAGGED_ROWS * sizeof(double));
        cl_prefetch_ahead(mass + first, FLAGGED_ROWS * sizeof(double));
        if (own.ends_cut != UINT64_MAX || tied.sum[0] + tied.sum[1] > 0) {
            cut += write_tied_steps(mass + first, cl_min(FLAGGED_ROWS, count - first), own, &tied,
                                    positive_step + cut, negative_step + cut);
            continue;
        }
        for (uint64_t row = 0; row < FLAGGED_ROWS; row++) {
            const uint64_t positive = own.positive >> row & 1;
            positive_step[cut + row] = cl_from_bits(cl_bits(mass[first + row]) & -positive);
            negative_step[cut + row] = cl_from_bits(cl_bits(mass[first + row]) & (positive - 1));
        }
        cut += FLAGGED_ROWS;
    }
}

/* For four rows, by which of them end a cut and which are chosen: how many are chosen up to the
 * first end, the second, and so on. Lanes past the last end count all four rows. */
#define COUNT(rows) (0x4332322132212110 >> 4 * (rows) & 7)
#define UP_TO(ends, chosen) COUNT(((ends) ^ ((ends) - 1)) & (chosen))
#define LATER(ends) ((ends) & ((ends) - 1))
#define LANES(e, c) {UP_TO(e, c), UP_TO(LATER(e), c), UP_TO(LATER(LATER(e)), c), COUNT(c)}
#define FOUR(e, c) LANES(e, c), LANES(e, (c) + 1), LANES(e, (c) + 2), LANES(e, (c) + 3)
#define ALL(e) {FOUR(e, 0), FOUR(e, 4), FOUR(e, 8), FOUR(e, 12)}
static const cl_lanes chosen_up_to[16][16] = {ALL(0),  ALL(1),  ALL(2),  ALL(3), ALL(4),  ALL(5),
                                              ALL(6),  ALL(7),  ALL(8),  ALL(9), ALL(10), ALL(11),
                                              ALL(12), ALL(13), ALL(14), ALL(15)};
#undef ALL
#undef FOUR
#undef LANES
#undef LATER
#undef UP_TO

static inline void add_rows(const row_flags *flags, totals before, size_t cuts, double *tp,
                            double *fp)
{
    cl_lanes hits = cl_same_lanes(before.tp), alarms = cl_same_lanes(before.fp);
    for (size_t cut = 0; cut < cuts;) {
        row_flags own = *flags++;
        cl_prefetch_ahead(tp + cut, FLAGGED_ROWS * sizeof *tp);
        cl_prefetch_ahead(fp + cut, FLAGGED_ROWS * sizeof *fp);
        for (size_t row = 0; row < FLAGGED_ROWS; row += 4, own.positive >>= 4, own.ends_cut >>= 4) {
            size_t ends = own.ends_cut & 15, positive = own.positive & 15, negative = positive ^ 15;
            cl_put_lanes(tp, cut, cuts, hits + chosen_up_to[ends][positive]);
            cl_put_lanes(fp, cut, cuts, alarms + chosen_up_to[ends][negative]);
            hits += chosen_up_to[0][positive];
            alarms += chosen_up_to[0][negative];
            cut += COUNT(ends);
        }
    }
}
#undef COUNT
