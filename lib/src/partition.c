#include "partition.h"

#include "rows.h"

enum {
    SAMPLES = 256,
    ROWS_PER_PART = 1 << 16,
    MIN_ROWS_TO_BIN = 1 << 14,
    ROWS_PER_BIN = 128,
    MAX_BINS = 1 << 13,
    MIN_BUCKET_ROWS = 3072,
    MAX_BUCKETS = 1024, /* more write streams than this thrash the cache */
};

/* Fine bins of equal width in the bits of a score's magnitude: `per_sign` for scores of 0 or more,
 * then as many for negative ones. The outer bins take whatever a sample did not foresee. */
typedef struct bins {
    int64_t lowest, per_sign;
    unsigned shift;
} bins;

typedef struct dealing {
    const cutline_data *data;
    cl_entries items;
    bins bins;
    size_t parts;
    uint32_t *tallies;   /* for each part: rows per bin, and later the next place in each bucket */
    uint16_t *bucket_of; /* for each bin */
} dealing;

static bins choose_bins(const cutline_data *data)
{
    bins chosen = {.per_sign = 1, .shift = 63};
    if (data->rows < MIN_ROWS_TO_BIN)
        return chosen;
    uint64_t low = UINT64_MAX, high = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        size_t row = cl_part(data->rows, SAMPLES, i).from;
        uint64_t magnitude = cl_bits(cl_score(data, row)) & ~CL_SIGN_BIT;
        /* Zero lies a thousand exponents from the other scores. */
        low = magnitude && magnitude < low ? magnitude : low;
        high = magnitude > high ? magnitude : high;
    }
    low = low < high ? low : high;
    chosen.per_sign = (int64_t)cl_min(data->rows / ROWS_PER_BIN, MAX_BINS);
    for (chosen.shift = 0; (high - low) >> chosen.shift > (uint64_t)chosen.per_sign - 4;)
        chosen.shift++;
    chosen.lowest = (int64_t)(low >> chosen.shift) - 1;
    chosen.lowest += chosen.lowest < 0;
    return chosen;
}

static inline size_t bin_of(bins by, uint64_t score_bits)
{
    int64_t bin = (int64_t)((score_bits & ~CL_SIGN_BIT) >> by.shift) - by.lowest;
    bin = bin < 0 ? 0 : bin;
    bin = bin < by.per_sign ? bin : by.per_sign - 1;
    return (size_t)(bin + (-(int64_t)(score_bits >> 63) & by.per_sign));
}

static uint32_t *tallies_of(const dealing *deal, size_t part)
{
    return deal->tallies + part * 2 * (size_t)deal->bins.per_sign;
}

static void count_part(void *argument, size_t part)
{
    const dealing *deal = argument;
    const cutline_data data = *deal->data; /* local copies stay in registers */
    const bins by = deal->bins;
    uint32_t *rows_in =
        memset(tallies_of(deal, part), 0, 2 * (size_t)by.per_sign * sizeof *rows_in);
    cl_range rows = cl_part(data.rows, deal->parts, part);
    for (size_t row = rows.from; row < rows.to; row++)
        rows_in[bin_of(by, cl_bits(cl_score(&data, row)))] +=
            !cl_has_masses(&data) || cl_mass(&data, row) > 0;
}

static void deal_part(void *argument, size_t part)
{
    const dealing deal = *(const dealing *)argument;
    const cutline_data data = *deal.data;
    uint32_t *next_place = tallies_of(&deal, part);
    cl_range rows = cl_part(data.rows, deal.parts, part);
    for (size_t row = rows.from; row < rows.to; row++) {
        if (deal.items.mass && cl_mass(&data, row) == 0)
            continue;
        uint64_t bits = cl_bits(cl_score(&data, row));
        uint32_t place = next_place[deal.bucket_of[bin_of(deal.bins, bits)]]++;
        deal.items.entry[place] = cl_entry_of(bits, data.labels[row]);
        if (deal.items.mass)
            deal.items.mass[place] = cl_mass(&data, row);
    }
}

/* Joins neighbouring bins into buckets. rows_in[part][bucket] gets each part's share. */
static void form_buckets(const dealing *deal, size_t bucket_rows, cl_partition *partition,
                         uint32_t *rows_in, size_t stride)
{
    size_t per_sign = (size_t)deal->bins.per_sign, placed = 0;
    cl_bucket *bucket = NULL;
    for (size_t rank = 0; rank < 2 * per_sign; rank++) {
        bool negative = rank >= per_sign;
        size_t bin = negative ? rank : per_sign - 1 - rank, rows = 0;
        for (size_t part = 0; part < deal->parts; part++)
            rows += tallies_of(deal, part)[bin];
        if (rows == 0)
            continue;
        if (!bucket || bucket->negative != negative || bucket->count + rows > bucket_rows) {
            bucket = &partition->buckets[partition->count++];
            *bucket = (cl_bucket){.first = placed, .negative = negative};
        }
        bucket->count += rows;
        placed += rows;
        deal->bucket_of[bin] = (uint16_t)(partition->count - 1);
        for (size_t part = 0; part < deal->parts; part++)
            rows_in[part * stride + partition->count - 1] += tallies_of(deal, part)[bin];
    }
}

bool cl_partition_rows(cl_arena *arena, const cutline_data *data, cl_entries items,
                       cl_partition *partition)
{
    size_t bucket_rows = cl_max(MIN_BUCKET_ROWS, data->rows / MAX_BUCKETS);
    /* Two neighbours of one sign hold more than bucket_rows between them. */
    size_t most_buckets = 2 * (data->rows / bucket_rows) + 3;
    dealing deal = {data, items, choose_bins(data),
                    .parts = cl_part_count(data->rows, ROWS_PER_PART)};
    size_t bin_count = 2 * (size_t)deal.bins.per_sign;
    deal.tallies = cl_take(arena, deal.parts * bin_count, sizeof(uint32_t));
    deal.bucket_of = cl_take(arena, bin_count, sizeof(uint16_t));
    uint32_t *rows_in = cl_take_zeroed(arena, deal.parts * most_buckets, sizeof(uint32_t));
    *partition = (cl_partition){.buckets = cl_take(arena, most_buckets, sizeof(cl_bucket))};
    if (!cl_run(arena->job, deal.parts, data->rows, count_part, &deal))
        return false;

    form_buckets(&deal, bucket_rows, partition, rows_in, most_buckets);
    for (size_t bucket = 0; bucket < partition->count; bucket++) {
        uint32_t place = (uint32_t)partition->buckets[bucket].first;
        for (size_t part = 0; part < deal.parts; part++) {
            tallies_of(&deal, part)[bucket] = place;
            place += rows_in[part * most_buckets + bucket];
        }
    }
    return cl_run(arena->job, deal.parts, data->rows, deal_part, &deal);
}
