#include "sort/partition.h"

#include "base/processor.h"
#include "base/rows.h"
#include "sort/bins.h"
#include "sort/keys.h"
#include "sort/sort.h"

static constexpr size_t PART_ROWS =
    1 << 15; /* stays in the second-level cache, and its places fit 16 bits */
static constexpr size_t ROWS_PER_BIN = 64;
static constexpr size_t MAX_BINS = 1 << 12; /* of each sign */
static constexpr size_t PARTS_AHEAD = 4;

typedef struct scattering {
    cl_job *job;
    const cutline_data *data;
    cl_bins bins;
    const cl_partition *partition;
} scattering;

static uint16_t *starts_of(const cl_partition *partition, size_t part)
{
    return partition->starts + part * (partition->bins + 1);
}

/* As in nearly sorted rows, or in a batch too small to bin. Each would wait for the same counter.
 */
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

[[gnu::always_inline]] static inline void prefetch_items(const cl_partition *partition,
                                                         cl_range places)
{
    const size_t size = partition->narrow ? sizeof(cl_narrow_entry) : sizeof(cl_entry);
    const char *items =
        partition->narrow ? (char *)partition->narrow : (char *)partition->items.entry;
    for (size_t byte = places.from * size; byte < places.to * size; byte += CL_CACHE_LINE) {
        __builtin_prefetch(items + byte);
        if (partition->items.mass)
            __builtin_prefetch((char *)partition->items.mass + byte);
    }
}

static void scatter_part(void *argument, size_t part)
{
    const scattering work = *(const scattering *)argument;
    const cutline_data data = *work.data;
    const size_t first = part * PART_ROWS, rows = cl_min(PART_ROWS, data.rows - first);
    const size_t bins = work.partition->bins + 1;
    const cl_partition partition = *work.partition;
    CL_SCOPED cl_arena scratch = {.job = work.job};
    uint32_t *places = cl_take_zeroed(&scratch, bins, sizeof *places);
    uint16_t *bin = cl_take(&scratch, rows, sizeof *bin), *starts = starts_of(work.partition, part);
    if (places && bin) {
        for (size_t row = 0; row < rows; row += CL_BATCH) {
            size_t count = cl_min(CL_BATCH, rows - row);
            count_batch(&data, work.bins, first + row, count, bin + row, places);
            /* No prefetcher foresees the order in which these will be written. */
            prefetch_items(&partition, (cl_range){first + row, first + row + count});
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
        const uint16_t *starts = starts_of(partition, part);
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
    partition->parts = (rows + PART_ROWS - 1) / PART_ROWS;
    partition->bins = bins.count;
    partition->starts = cl_take(pieces, partition->parts * (partition->bins + 1), sizeof(uint16_t));
    uint32_t *rows_before = cl_take_zeroed(pieces, partition->bins + 1, sizeof *rows_before);
    scattering work = {pieces->job, data, bins, partition};
    if (data->scores_f32 && !cl_has_masses(data) && rows > CL_MAX_KEYS)
        partition->narrow = cl_take(pieces, rows, sizeof *partition->narrow);
    if ((!partition->narrow &&
         !cl_take_entries(pieces, rows, cl_has_masses(data), &partition->items)) ||
        !cl_run(work.job, partition->parts, rows, CL_FASTEST(work.job, scatter_part), &work))
        return false;
    form_buckets(partition, bins.first_negative, rows_before);
    return true;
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
        return scatter_into_buckets(pieces, partition);
    cut_into_buckets(partition);
    return true;
}

static cl_range piece_of(const cl_partition *partition, const cl_bucket *bucket, size_t part)
{
    const uint16_t *starts = starts_of(partition, part);
    return (cl_range){part * PART_ROWS + starts[bucket->bins.from],
                      part * PART_ROWS + starts[bucket->bins.to]};
}

/* Fills `narrow` if the partition's entries are, and else `to`. */
static void copy_bucket(const cl_partition *partition, const cl_bucket *bucket, cl_entries to,
                        cl_narrow_entry *narrow)
{
    for (size_t part = 0; part < cl_min(PARTS_AHEAD, partition->parts); part++)
        prefetch_items(partition, piece_of(partition, bucket, part));
    for (size_t part = 0, done = 0; part < partition->parts; part++) {
        const cl_range piece = piece_of(partition, bucket, part);
        const size_t count = piece.to - piece.from;
        if (part + PARTS_AHEAD < partition->parts)
            prefetch_items(partition, piece_of(partition, bucket, part + PARTS_AHEAD));
        if (narrow)
            memcpy(narrow + done, partition->narrow + piece.from, count * sizeof *narrow);
        else
            cl_copy_entries(cl_entries_from(to, done),
                            cl_entries_from(partition->items, piece.from), count);
        done += count;
    }
}

typedef struct widening {
    const cl_narrow_entry *from;
    cl_entry *to;
    bool negative;
} widening;

static void widen(void *argument, size_t count)
{
    const widening work = *(const widening *)argument;
    for (size_t i = 0; i < count; i++)
        work.to[i] = cl_widened(work.from[i], work.negative);
}
CL_VECTOR_CLONES(widen)

/* Narrow entries are their own keys. */
static void sort_narrow_bucket(const cl_job *job, const cl_partition *partition,
                               const cl_bucket *bucket, cl_entry *to)
{
    alignas(CL_CACHE_LINE) uint32_t keys[CL_MAX_KEYS], spare[CL_MAX_KEYS];
    copy_bucket(partition, bucket, (cl_entries){}, keys);
    const uint32_t *sorted = CL_FASTEST(job, cl_sort_keys)(keys, spare, bucket->count, 0);
    CL_FASTEST(job, widen)(&(widening){sorted, to, bucket->negative}, bucket->count);
}

static bool gather_bucket(cl_arena *arena, const cl_partition *partition, const cl_bucket *bucket,
                          cl_entries *unsorted)
{
    if (!partition->narrow && partition->parts == 1) {
        *unsorted = cl_entries_from(partition->items, bucket->first);
        return true;
    }
    cl_narrow_entry *narrow =
        partition->narrow ? cl_take(arena, bucket->count, sizeof *narrow) : nullptr;
    if ((partition->narrow && !narrow) ||
        !cl_take_entries(arena, bucket->count, partition->items.mass, unsorted))
        return false;
    copy_bucket(partition, bucket, *unsorted, narrow);
    if (narrow)
        CL_FASTEST(arena->job, widen)(&(widening){narrow, unsorted->entry, bucket->negative},
                                      bucket->count);
    return true;
}

bool cl_sort_bucket(cl_job *job, const cl_partition *partition, const cl_bucket *bucket,
                    cl_entries to)
{
    if (partition->order != CL_UNORDERED) {
        cl_copy_in_order(job, partition->data, partition->order,
                         (cl_range){bucket->first, bucket->first + bucket->count}, to.entry);
        return true;
    }
    if (partition->narrow && bucket->count <= CL_MAX_KEYS) {
        sort_narrow_bucket(job, partition, bucket, to.entry);
        return true;
    }
    CL_SCOPED cl_arena scratch = {.job = job};
    cl_entries unsorted;
    if (!gather_bucket(&scratch, partition, bucket, &unsorted))
        return false;
    cl_sort(job, to, unsorted, bucket->count);
    return true;
}
