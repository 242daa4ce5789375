#include "partition.h"

#include "bins.h"
#include "lanes.h"
#include "rows.h"

enum {
    ROWS_PER_PART = 1 << 16,
    MIN_ROWS_TO_BIN = 1 << 14, /* fewer are only parted by sign */
    ROWS_PER_BIN = 128,
    MAX_BINS = 1 << 13,
    MIN_BUCKET_ROWS = 3072,
    MAX_BUCKETS = 1024, /* more write streams than this thrash the cache */
};

typedef struct dealing {
    const cutline_data *data;
    cl_entries items;
    cl_bins bins;
    size_t parts;
    uint32_t *counters; /* for each part: rows per bin, and later the next place in each bucket */
    uint16_t *bin_of_row;
    uint16_t *bucket_of; /* for each bin */
    bool in_place;       /* all rows go to one bucket */
} dealing;

/* One more than the scores need: rows without mass go to the last. */
static size_t bin_count(cl_bins bins)
{
    return cl_bin_count(bins) + 1;
}

static uint32_t *counters_of(const dealing *deal, size_t part)
{
    return deal->counters + part * bin_count(deal->bins);
}

static void count_part(void *argument, size_t part)
{
    const dealing *deal = argument;
    const cutline_data *data = deal->data;
    const cl_bins by = deal->bins;
    uint32_t *rows_in = memset(counters_of(deal, part), 0, bin_count(by) * sizeof *rows_in);
    cl_range rows = cl_part(data->rows, deal->parts, part);
    for (size_t first = rows.from; first < rows.to; first += CL_BATCH) {
        size_t count = cl_min(CL_BATCH, rows.to - first);
        double scores[CL_BATCH];
        cl_copy_scores(data, first, count, scores);
        uint16_t *bin = deal->bin_of_row + first;
        for (size_t i = 0; i < count; i++)
            bin[i] = (uint16_t)cl_bin_of(by, scores[i]);
        for (size_t i = 0; cl_has_masses(data) && i < count; i++)
            bin[i] = cl_mass(data, first + i) > 0 ? bin[i] : (uint16_t)(bin_count(by) - 1);
        for (size_t i = 0; i < count; i++)
            rows_in[bin[i]]++;
    }
}
CL_AVX2_TWIN(count_part)

static inline void deal_rows(const dealing *deal, const cutline_data *data, uint32_t *next_place,
                             const cl_entry *entries, size_t first, size_t at_once)
{
    cl_entry entry[CL_AT_ONCE];
    uint32_t place[CL_AT_ONCE];
    for (size_t i = 0; i < at_once; i++) {
        entry[i] = entries[i];
        place[i] = deal->bucket_of[deal->bin_of_row[first + i]];
    }
    for (size_t i = 0; i < at_once; i++)
        place[i] = next_place[place[i]]++;
    for (size_t i = 0; i < at_once; i++) {
        deal->items.entry[place[i]] = entry[i];
        __builtin_prefetch((char *)&deal->items.entry[place[i]] + 64, 1);
    }
    for (size_t i = 0; deal->items.mass && i < at_once; i++)
        deal->items.mass[place[i]] = cl_mass(data, first + i);
}

static void deal_part(void *argument, size_t part)
{
    const dealing deal = *(const dealing *)argument;
    const cutline_data data = *deal.data;
    uint32_t *next_place = counters_of(&deal, part);
    cl_range rows = cl_part(data.rows, deal.parts, part);
    for (size_t first = rows.from; first < rows.to; first += CL_BATCH) {
        size_t count = cl_min(CL_BATCH, rows.to - first), i = 0;
        double scores[CL_BATCH];
        cl_entry entries[CL_BATCH];
        cl_copy_scores(&data, first, count, scores);
        for (size_t k = 0; k < count; k++)
            entries[k] = cl_entry_of(cl_bits(scores[k]), data.labels[first + k]);
        if (deal.in_place) {
            memcpy(deal.items.entry + first, entries, count * sizeof *entries);
            continue;
        }
        for (; i + CL_AT_ONCE <= count; i += CL_AT_ONCE)
            deal_rows(&deal, &data, next_place, entries + i, first + i, CL_AT_ONCE);
        for (; i < count; i++)
            deal_rows(&deal, &data, next_place, entries + i, first + i, 1);
    }
}
CL_AVX2_TWIN(deal_part)

static void assign_bin(const dealing *deal, size_t bin, size_t bucket, uint32_t *rows_in)
{
    deal->bucket_of[bin] = (uint16_t)bucket;
    for (size_t part = 0; part < deal->parts; part++)
        rows_in[bucket * deal->parts + part] += counters_of(deal, part)[bin];
}

/* Joins neighbouring bins into buckets. rows_in[bucket][part] gets each part's share. */
static void form_buckets(const dealing *deal, size_t bucket_rows, cl_partition *partition,
                         uint32_t *rows_in)
{
    size_t placed = 0;
    cl_bucket *bucket = NULL;
    for (size_t bin = 0; bin < cl_bin_count(deal->bins); bin++) {
        bool negative = bin >= (size_t)deal->bins.per_sign;
        size_t rows = 0;
        for (size_t part = 0; part < deal->parts; part++)
            rows += counters_of(deal, part)[bin];
        if (rows == 0)
            continue;
        if (!bucket || bucket->negative != negative || bucket->count + rows > bucket_rows) {
            bucket = &partition->buckets[partition->count++];
            *bucket = (cl_bucket){.first = placed, .negative = negative};
        }
        bucket->count += rows;
        placed += rows;
        assign_bin(deal, bin, partition->count - 1, rows_in);
    }
    /* Rows without mass go behind the last bucket, and are never read. */
    assign_bin(deal, bin_count(deal->bins) - 1, partition->count, rows_in);
}

bool cl_partition_rows(cl_arena *arena, const cutline_data *data, cl_entries items,
                       cl_partition *partition)
{
    size_t bucket_rows = cl_max(MIN_BUCKET_ROWS, data->rows / MAX_BUCKETS);
    /* Two neighbours of one sign hold more than bucket_rows between them. */
    size_t most_buckets = 2 * (data->rows / bucket_rows) + 4;
    *partition = (cl_partition){.buckets = cl_take(arena, most_buckets, sizeof(cl_bucket))};

    size_t bins_per_sign =
        data->rows < MIN_ROWS_TO_BIN ? 1 : cl_min(data->rows / ROWS_PER_BIN, MAX_BINS);
    cl_arena scratch = {.job = arena->job};
    dealing deal = {data, items, cl_bins_for(data, bins_per_sign),
                    .parts = cl_part_count(data->rows, ROWS_PER_PART)};
    deal.counters = cl_take(&scratch, deal.parts * bin_count(deal.bins), sizeof(uint32_t));
    deal.bin_of_row = cl_take(&scratch, data->rows, sizeof(uint16_t));
    deal.bucket_of = cl_take(&scratch, bin_count(deal.bins), sizeof(uint16_t));
    uint32_t *rows_in = cl_take_zeroed(&scratch, most_buckets * deal.parts, sizeof(uint32_t));
    bool done =
        cl_run(arena->job, deal.parts, data->rows, CL_FASTEST(arena->job, count_part), &deal);
    if (done) {
        form_buckets(&deal, bucket_rows, partition, rows_in);
        deal.in_place = partition->count == 1 && !items.mass;
        uint32_t place = 0;
        for (size_t bucket = 0; bucket <= partition->count; bucket++) {
            for (size_t part = 0; part < deal.parts; part++) {
                counters_of(&deal, part)[bucket] = place;
                place += *rows_in++;
            }
        }
        done = cl_run(arena->job, deal.parts, data->rows, CL_FASTEST(arena->job, deal_part), &deal);
    }
    cl_release(&scratch);
    return done;
}
