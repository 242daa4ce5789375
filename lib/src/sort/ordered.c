#include "sort/ordered.h"

#include "base/processor.h"
#include "base/rows.h"

static constexpr size_t SAMPLES = 16;

typedef struct checking {
    const cutline_data *data;
    double sign; /* of the steps that would keep the order */
    atomic_bool broken;
} checking;

static void check_part(void *argument, size_t part)
{
    checking *work = argument;
    const cutline_data data = *work->data;
    const double sign = work->sign;
    const cl_range steps = cl_part(data.rows - 1, cl_row_parts(&data), part);
    for (size_t first = steps.from; first < steps.to && !work->broken; first += CL_BATCH) {
        const size_t count = cl_min(CL_BATCH, steps.to - first);
        double earlier[CL_BATCH], later[CL_BATCH];
        cl_copy_scores(&data, first, count, earlier);
        cl_copy_scores(&data, first + 1, count, later);
        uint64_t any = 0;
        for (size_t i = 0; i < count; i++)
            any |= later[i] * sign < earlier[i] * sign;
        if (any)
            work->broken = true;
    }
}
CL_VECTOR_CLONES(check_part)

bool cl_find_order(cl_job *job, const cutline_data *data, cl_order *order)
{
    *order = CL_UNORDERED;
    if (cl_has_masses(data) || data->rows < SAMPLES)
        return true;
    const bool rises = cl_score(data, data->rows - 1) > cl_score(data, 0);
    checking work = {data, .sign = rises ? 1 : -1};
    for (size_t i = 0; i < SAMPLES; i++) {
        const cl_range rows = cl_part(data->rows - 1, SAMPLES, i);
        if (cl_score(data, rows.to) * work.sign < cl_score(data, rows.from) * work.sign)
            return true;
    }
    if (!cl_run(job, cl_row_parts(data), data->rows, CL_FASTEST(job, check_part), &work))
        return false;
    *order = work.broken ? CL_UNORDERED : rises ? CL_RISING : CL_FALLING;
    return true;
}

typedef struct copying {
    const cutline_data *data;
    cl_order order;
    size_t first_place;
    cl_entry *to;
} copying;

static void copy_entries(void *argument, size_t total)
{
    const copying work = *(const copying *)argument;
    const cutline_data data = *work.data;
    for (size_t done = 0; done < total; done += CL_BATCH) {
        const size_t count = cl_min(CL_BATCH, total - done), place = work.first_place + done;
        if (work.order == CL_FALLING) {
            cl_pack_entries(&data, place, count, work.to + done);
            continue;
        }
        cl_entry entries[CL_BATCH];
        cl_pack_entries(&data, data.rows - place - count, count, entries);
        for (size_t i = 0; i < count; i++)
            work.to[done + i] = entries[count - 1 - i];
    }
}
CL_VECTOR_CLONES(copy_entries)

void cl_copy_in_order(const cl_job *job, const cutline_data *data, cl_order order, cl_range places,
                      cl_entry *to)
{
    CL_FASTEST(job, copy_entries)(&(copying){data, order, places.from, to},
                                  places.to - places.from);
}
