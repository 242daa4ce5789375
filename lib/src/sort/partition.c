#include "sort/partition.h"

#include "base/processor.h"
#include "base/rows.h"
#include "sort/bins.h"
#include "sort/keys.h"
#include "sort/split.h"

#include <limits.h>

static constexpr size_t ROWS_PER_BIN = 64;
static constexpr size_t MAX_BINS = 1 << 12; /* of each sign */

typedef struct scattering {
    cl_job *job;
    const cutline_data *data;
    cl_bins bins;
    const cl_partition *partition;
} scattering;

/* As in nearly sorted rows, or a batch too small to bin. Each would wait for the same counter. */
static bool all_equal(const uint16_t *bin, size_t count)
{
    if (bin[0] != bin[count - 1])
        return false;
    uint16_t differences = 0;
    for (size_t i = 0; i < count; i++)
        differences |= bin[i] ^ bin[0];
    return differences == 0;
}

/* Rows without mass go to a bin behind all others, which is never read. */
static inline void count_batch(const cutline_data *data, cl_bins by, size_t first, size_t count,
                               uint16_t *bin, uint32_t *rows_in)
{
    double scores[CL_BATCH];
    cl_copy_scores(data, first, count, scores);
    for (size_t i = 0; i < count; i++)
        bin[i] = (uint16_t)cl_bin_of(by, scores[i]);
    if (cl_has_masses(data)) {
        double masses[CL_BATCH];
        cl_copy_masses(data, first, count, masses);
        for (size_t i = 0; i < count; i++)
            bin[i] = masses[i] > 0 ? bin[i] : (uint16_t)by.count;
    }
    if (all_equal(bin, count))
        rows_in[bin[0]] += count;
    else
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++)
            rows_in[bin[i]]++;
}

static inline void scatter_batch(const cutline_data *data, size_t first, size_t count,
                                 const uint16_t *bin, uint32_t *next_place, cl_entries to)
{
    double masses[CL_BATCH];
    cl_entry entries[CL_BATCH];
    cl_pack_entries(data, first, count, entries);
    if (to.mass)
        cl_copy_masses(data, first, count, masses);
    const cl_entries from = {entries, to.mass ? masses : nullptr};
    if (all_equal(bin, count)) {
        cl_copy_entries(cl_entries_from(to, next_place[bin[0]]), from, count);
        next_place[bin[0]] += count;
    } else {
        cl_scatter_entries(to, from, count, bin, next_place);
    }
}

static inline void scatter_narrow_batch(const cutline_data *data, size_t first, size_t count,
                                        const uint16_t *bin, uint32_t *next_place,
                                        cl_narrow_entry *to)
{
    cl_narrow_entry entries[CL_BATCH];
    cl_prefetch_ahead(data->labels + first, CL_BATCH * sizeof(cutline_label));
    for (size_t i = 0; i < count; i++)
        entries[i] = cl_narrow_entry_of(data->scores_f32[first + i], data->labels[first + i]);
    size_t i = 0;
    for (; i + CL_AT_ONCE <= count; i += CL_AT_ONCE)
        cl_scatter_keys(to, entries + i, CL_AT_ONCE, bin + i, next_place);
    for (; i < count; i++)
        cl_scatter_keys(to, entries + i, 1, bin + i, next_place);
}

static void scatter_part(void *argument, size_t part)
{
    const scattering work = *(const scattering *)argument;
    const cutline_data data = *work.data;
    const size_t first = part * CL_PART_ROWS, rows = cl_min(CL_PART_ROWS, data.rows - first);
    const size_t bins = work.partition->bins + 1;
    const cl_partition partition = *work.partition;
    CL_SCOPED cl_arena scratch = {.job = work.job};
    uint32_t *places = cl_take_zeroed(&scratch, bins, sizeof *places);
    uint16_t *bin = cl_take(&scratch, rows, sizeof *bin),
             *starts = cl_starts_of(work.partition, part);
    if (places && bin) {
        for (size_t row = 0; row < rows; row += CL_BATCH) {
            size_t count = cl_min(CL_BATCH, rows - row);
            count_batch(&data, work.bins, first + row, count, bin + row, places);
            /* No prefetcher foresees the order in which these will be written. */
            cl_prefetch_items(&partition, (cl_range){first + row, first + row + count});
        }
        cl_sizes_to_starts(places, bins);
        for (size_t i = 0; i < bins; i++)
            starts[i] = (uint16_t)places[i];
        for (size_t row = 0; row < rows; row += CL_BATCH) {
            const size_t count = cl_min(CL_BATCH, rows - row);
            if (partition.narrow)
                scatter_narrow_batch(&data, first + row, count, bin + row, places,
                                     partition.narrow + first);
            else
                scatter_batch(&data, first + row, count, bin + row, places,
                              cl_entries_from(partition.items, first));
        }
    }
}
CL_VECTOR_CLONES(scatter_part)

/* Joins neighbouring bins. `rows_before` has room for each bin and one more, and is all 0. */
static void form_buckets(cl_partition *partition, size_t first_negative, uint32_t *rows_before)
{
    for (size_t part = 0; part < partition->parts; part++) {
        const uint16_t *starts = cl_starts_of(partition, part);
        for (size_t bin = 0; bin <= partition->bins; bin++)
            rows_before[bin] += starts[bin];
    }
    cl_bucket *bucket = nullptr;
    for (size_t bin = 0; bin < partition->bins; bin++) {
        size_t rows = rows_before[bin + 1] - rows_before[bin];
        bool negative = bin >= first_negative;
        if (rows == 0)
            continue;
        if (!bucket || bucket->negative != negative || bucket->count + rows > CL_MAX_KEYS) {
            bucket = &partition->buckets[partition->count++];
            *bucket = (cl_bucket){rows_before[bin], .bins.from = bin, .negative = negative};
        }
        bucket->count += rows;
        bucket->bins.to = bin + 1;
    }
}

static double score_at(const cl_partition *partition, size_t place)
{
    return cl_score(partition->data, cl_row_at(partition->data, partition->order, place));
}

static void cut_into_buckets(cl_partition *partition)
{
    const size_t rows = partition->data->rows;
    for (size_t first = 0, end; first < rows; first = end) {
        const bool negative = score_at(partition, first) < 0;
        end = cl_min(first + CL_MAX_KEYS, rows);
        while (!negative && score_at(partition, end - 1) < 0)
            end--;
        while (end < rows && score_at(partition, end) == score_at(partition, end - 1))
            end++;
        partition->buckets[partition->count++] =
            (cl_bucket){first, end - first, .negative = negative};
    }
}

static bool scatter_into_buckets(cl_arena *pieces, cl_partition *partition)
{
    const cutline_data *data = partition->data;
    const size_t rows = data->rows;
    const cl_bins bins =
        cl_bins_for(data, rows <= CL_MAX_KEYS ? 1 : cl_min(rows / ROWS_PER_BIN, MAX_BINS));
    partition->bins = bins.count;
    partition->starts = cl_take(pieces, partition->parts * (partition->bins + 1), sizeof(uint16_t));
    uint32_t *rows_before = cl_take_zeroed(pieces, partition->bins + 1, sizeof *rows_before);
    scattering work = {pieces->job, data, bins, partition};
    if (!cl_run(work.job, partition->parts, rows, CL_FASTEST(work.job, scatter_part), &work))
        return false;
    form_buckets(partition, bins.first_negative, rows_before);
    return true;
}

typedef struct packing {
    const cutline_data *data;
    void *entries;
    bool any_negative;
} packing;

static void pack_rows(void *argument, size_t rows)
{
    packing *work = argument;
    const cutline_data data = *work->data;
    cl_entry *restrict wide = work->entries;
    cl_narrow_entry *restrict narrow = work->entries;
    uint64_t signs = 0;
    uint32_t narrow_signs = 0;
    for (size_t row = 0; data.scores && row < rows; row++) {
        const uint64_t bits = cl_bits(data.scores[row] + 0.0);
        wide[row] = cl_entry_of(bits, data.labels[row]);
        signs |= bits;
    }
    for (size_t row = 0; !data.scores && row < rows; row++) {
        narrow[row] = cl_narrow_entry_of(data.scores_f32[row], data.labels[row]);
        narrow_signs |= cl_float_bits(data.scores_f32[row]);
    }
    work->any_negative = signs >= CL_SIGN_BIT || narrow_signs > INT32_MAX;
}
CL_VECTOR_CLONES(pack_rows)

/* One part needs so few splits that they take less time than a scatter. */
static bool split_by_sign(cl_job *job, cl_partition *partition)
{
    const cutline_data *data = partition->data;
    const size_t rows = data->rows, size = cl_entry_size(partition);
    packing work = {data, .entries = cl_items_of(partition)};
    CL_FASTEST(job, pack_rows)(&work, rows);
    size_t not_negative = rows;
    if (work.any_negative) {
        CL_SCOPED cl_arena scratch = {.job = job};
        void *mixed = cl_take(&scratch, rows, size);
        if (!mixed)
            return false;
        const uint64_t minus_zero = UINT64_C(1) << (CHAR_BIT * size - 1);
        const cl_splitting by_sign = {work.entries, memcpy(mixed, work.entries, rows * size),
                                      data->scores ? (const void *)data->scores : data->scores_f32,
                                      minus_zero};
        not_negative = CL_FASTEST(job, cl_split)(by_sign, rows, size);
    }
    if (not_negative > 0)
        partition->buckets[partition->count++] = (cl_bucket){.count = not_negative};
    if (not_negative < rows)
        partition->buckets[partition->count++] =
            (cl_bucket){not_negative, rows - not_negative, .negative = true};
    return true;
}

static bool fill_buckets(cl_arena *pieces, cl_partition *partition)
{
    const cutline_data *data = partition->data;
    const bool masses = cl_has_masses(data);
    partition->parts = (data->rows + CL_PART_ROWS - 1) / CL_PART_ROWS;
    if (data->scores_f32 && !masses
            ? !(partition->narrow = cl_take(pieces, data->rows, sizeof *partition->narrow))
            : !cl_take_entries(pieces, data->rows, masses, &partition->items))
        return false;
    return partition->parts > 1 || masses ? scatter_into_buckets(pieces, partition)
                                          : split_by_sign(pieces->job, partition);
}

bool cl_partition_rows(cl_arena *arena, cl_arena *pieces, const cutline_data *data,
                       cl_partition *partition)
{
    /* Two neighbours of one sign hold more than CL_MAX_KEYS between them. */
    *partition = (cl_partition){
        .buckets = cl_take(arena, 2 * (data->rows / CL_MAX_KEYS) + 4, sizeof(cl_bucket)),
        .data = data};
    if (!partition->buckets || !cl_find_order(arena->job, data, &partition->order))
        return false;
    if (partition->order == CL_UNORDERED)
        return fill_buckets(pieces, partition);
    cut_into_buckets(partition);
    return true;
}
