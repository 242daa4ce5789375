/* The entries are split back and forth between the two arrays, until they fit one set of keys. */
#include "sort/quicksort.h"

#include "sort/keys.h"
#include "sort/sort.h"
#include "sort/split.h"

static constexpr size_t SAMPLES = 128;

/* A set of keys takes as long however full it is. This leaves room for the samples' error. */
static constexpr size_t KEYS_AIMED_AT = CL_MAX_KEYS * 7 / 8;

typedef struct segment {
    char *to, *at, *spare; /* `to` is one of the other two */
    size_t count, size;
    uint64_t least, most; /* bound the entries, less their class */
    bool bisects;         /* its next pivot is the middle of those bounds */
} segment;

[[gnu::noinline]] static uint64_t sampled_pivot(const cl_job *job, const segment *some)
{
    cl_entry samples[SAMPLES], sorted[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++)
        samples[i] = cl_item_at(some->at, (2 * i + 1) * some->count / (2 * SAMPLES), some->size);
    cl_sort(job, (cl_entries){.entry = sorted}, (cl_entries){.entry = samples}, SAMPLES);
    const size_t sets = (some->count + KEYS_AIMED_AT - 1) / KEYS_AIMED_AT;
    return sorted[SAMPLES * (sets / 2 * KEYS_AIMED_AT) / some->count - 1] >> 1;
}

/* It stays below the upper bound, so that a long tie is soon set apart. */
static uint64_t pivot_of(const cl_job *job, const segment *some)
{
    if (some->bisects)
        return some->least + (some->most - some->least) / 2;
    const uint64_t sampled = sampled_pivot(job, some);
    return sampled < some->most ? sampled : some->most - 1;
}

/* Narrow entries are their own keys. This and the sample stay out of the recursion's frames. */
[[gnu::noinline]] static void sort_few_narrow(const cl_job *job, const segment *few)
{
    alignas(CL_CACHE_LINE) uint32_t keys[CL_MAX_KEYS], spare[CL_MAX_KEYS];
    memcpy(keys, few->at, few->count * sizeof *keys);
    memcpy(few->to, CL_FASTEST(job, cl_sort_keys)(keys, spare, few->count, 0),
           few->count * sizeof *keys);
}

static void sort_few(const cl_job *job, const segment *few)
{
    void *from = few->at == few->to ? memcpy(few->spare, few->at, few->count * few->size) : few->at;
    cl_sort(job, (cl_entries){.entry = (void *)few->to}, (cl_entries){.entry = from}, few->count);
}

/* Where the samples have misled, the next split halves the range of scores. So no order of rows can
 * make this slow. */
static segment part_of(const segment *whole, cl_range items, uint64_t least, uint64_t most)
{
    const size_t skipped = items.from * whole->size, count = items.to - items.from;
    return (segment){whole->to + skipped,
                     whole->spare + skipped,
                     whole->at + skipped,
                     count,
                     whole->size,
                     least,
                     most,
                     .bisects = !whole->bisects && count > whole->count - whole->count / 16};
}

static void sort_segment(const cl_job *job, segment some)
{
    while (some.count > CL_MAX_KEYS && some.least < some.most) {
        const uint64_t pivot = pivot_of(job, &some);
        const cl_splitting by_score = {some.spare, some.at, some.at, pivot << 1 | 1};
        const size_t lesser = CL_FASTEST(job, cl_split)(by_score, some.count, some.size);
        sort_segment(job, part_of(&some, (cl_range){0, lesser}, some.least, pivot));
        some = part_of(&some, (cl_range){lesser, some.count}, pivot + 1, some.most);
    }
    if (some.least == some.most || some.count < 2)
        memmove(some.to, some.at, some.count * some.size);
    else if (some.size == sizeof(cl_narrow_entry))
        sort_few_narrow(job, &some);
    else
        sort_few(job, &some);
}

void cl_quicksort(const cl_job *job, void *to, void *from, size_t count, size_t size)
{
    sort_segment(job, (segment){to, from, to, count, size,
                                .most = size == sizeof(cl_entry) ? INT64_MAX : INT32_MAX});
}
