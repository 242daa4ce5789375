#include "sort/bucket.h"

#include "sort/quicksort.h"
#include "sort/sort.h"

static constexpr size_t PARTS_AHEAD = 4;

static cl_range piece_of(const cl_partition *partition, const cl_bucket *bucket, size_t part)
{
    const uint16_t *starts = cl_starts_of(partition, part);
    return (cl_range){part * CL_PART_ROWS + starts[bucket->bins.from],
                      part * CL_PART_ROWS + starts[bucket->bins.to]};
}

typedef struct unsorted {
    void *entries;
    double *masses;
} unsorted;

static void copy_pieces(const cl_partition *partition, const cl_bucket *bucket, unsorted to)
{
    const size_t size = cl_entry_size(partition);
    for (size_t part = 0; part < cl_min(PARTS_AHEAD, partition->parts); part++)
        cl_prefetch_items(partition, piece_of(partition, bucket, part));
    for (size_t part = 0, done = 0; part < partition->parts; part++) {
        const cl_range piece = piece_of(partition, bucket, part);
        const size_t count = piece.to - piece.from;
        if (part + PARTS_AHEAD < partition->parts)
            cl_prefetch_items(partition, piece_of(partition, bucket, part + PARTS_AHEAD));
        memcpy((char *)to.entries + done * size, cl_items_of(partition) + piece.from * size,
               count * size);
        if (to.masses)
            memcpy(to.masses + done, partition->items.mass + piece.from, count * sizeof(double));
        done += count;
    }
}

static bool gather(cl_arena *arena, const cl_partition *partition, const cl_bucket *bucket,
                   unsorted *rows)
{
    const size_t size = cl_entry_size(partition);
    double *masses = partition->items.mass;
    if (partition->parts == 1) {
        *rows = (unsorted){cl_items_of(partition) + bucket->first * size,
                           masses ? masses + bucket->first : nullptr};
        return true;
    }
    *rows = (unsorted){cl_take(arena, bucket->count, size),
                       masses ? cl_take(arena, bucket->count, sizeof *masses) : nullptr};
    if (!rows->entries || (masses && !rows->masses))
        return false;
    copy_pieces(partition, bucket, *rows);
    return true;
}

const void *cl_sort_bucket(cl_arena *arena, const cl_partition *partition, const cl_bucket *bucket,
                           double *masses)
{
    cl_job *job = arena->job;
    void *sorted = cl_take(arena, bucket->count, cl_entry_size(partition));
    if (sorted && partition->order != CL_UNORDERED) {
        cl_copy_in_order(job, partition->data, partition->order,
                         (cl_range){bucket->first, bucket->first + bucket->count}, sorted);
        return sorted;
    }
    CL_SCOPED cl_arena scratch = {.job = job};
    unsorted rows;
    if (!sorted || !gather(&scratch, partition, bucket, &rows))
        return nullptr;
    if (masses)
        cl_sort(job, (cl_entries){sorted, masses}, (cl_entries){rows.entries, rows.masses},
                bucket->count);
    else
        cl_quicksort(job, sorted, rows.entries, bucket->count, cl_entry_size(partition));
    return sorted;
}
