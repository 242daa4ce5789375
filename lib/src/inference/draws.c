#include "inference/draws.h"

#include "base/clusters.h"
#include "inference/wilson.h"

#include <string.h>

/* The top half of bits x count, which favours no index by more than 2^-32. */
static inline size_t index_below(uint64_t count, uint64_t bits)
{
    return (size_t)(__extension__(unsigned __int128) bits * count >> 64);
}

/* Counted in bytes, which stay in cache. To be drawn 256 times has a chance below 1e-500. */
static void draw_single_cases(size_t count, cl_random *random, uint8_t *draws)
{
    cl_random own = *random; /* a copy that `draws` cannot alias */
    memset(draws, 0, count);
    for (size_t i = 0; i < count; i++)
        draws[index_below(count, cl_random_bits(&own))]++;
    *random = own;
}

void cl_draw_units(cl_urn urn, cl_random *random, int64_t *draws)
{
    if (!urn.size) {
        /* They lie at the end of `draws`, where none is overwritten before it has been read. */
        uint8_t *bytes = (uint8_t *)(draws + urn.units) - urn.units;
        draw_single_cases(urn.units, random, bytes);
        for (size_t first = 0; first < urn.units; first += CL_BATCH) {
            const size_t count = cl_min(CL_BATCH, urn.units - first);
            uint8_t batch[CL_BATCH];
            memcpy(batch, bytes + first, count);
            for (size_t i = 0; i < count; i++)
                draws[first + i] = batch[i];
        }
        return;
    }
    /* A multinomial is a chain of binomials, each over what the earlier ones left. */
    double draws_left = urn.cases, cases_left = urn.cases;
    for (size_t unit = 0; unit < urn.units; unit++) {
        double drawn = cl_random_binomial(random, draws_left, urn.size[unit] / cases_left);
        draws[unit] = (int64_t)drawn;
        draws_left -= drawn;
        cases_left -= urn.size[unit];
    }
}

static bool urn_of_clusters(cl_job *job, cl_row_urn *rows)
{
    const cutline_data *data = rows->data;
    const size_t count = cl_cluster_count(data);
    CL_SCOPED cl_arena scratch = {.job = job};
    double *masses = cl_take_zeroed(&scratch, count, sizeof *masses);
    if (!masses)
        return false;
    for (size_t row = 0; row < data->rows; row++)
        masses[data->clusters[row]] += cl_mass(data, row);
    cl_sums sums = {};
    for (size_t i = 0; i < count; i++)
        sums = cl_sums_added(sums, (cl_sums){masses[i], masses[i] * masses[i]});
    *rows = (cl_row_urn){
        data, {count, (double)count, nullptr}, data->clusters, cl_effective_cases(sums)};
    return true;
}

bool cl_row_urn_of(cl_arena *arena, const cutline_data *data, cl_row_urn *rows)
{
    *rows = (cl_row_urn){
        data, {data->rows, (double)data->rows, nullptr}, .effective_units = (double)data->rows};
    if (data->clusters)
        return urn_of_clusters(arena->job, rows);
    if (!cl_has_masses(data))
        return true;
    uint32_t *unit = cl_take_zeroed(arena, data->rows, sizeof *unit);
    double *size = data->counts ? cl_take(arena, data->rows, sizeof *size) : nullptr;
    if (!cl_job_alive(arena->job))
        return false;
    cl_urn urn = {.size = size};
    cl_sums sums = {};
    for (size_t row = 0; row < data->rows; row++) {
        if (cl_mass(data, row) == 0)
            continue;
        if (size)
            size[urn.units] = data->counts[row];
        unit[row] = (uint32_t)urn.units++;
        urn.cases += cl_cases(data, row);
        cl_add_row(&sums, data, row);
    }
    *rows = (cl_row_urn){data, urn, unit, cl_effective_cases(sums)};
    return true;
}

void cl_draw_rows(const cl_row_urn *rows, cl_random random, int64_t *draws, double *counts)
{
    const cutline_data data = *rows->data;
    const uint32_t *unit = rows->unit;
    if (!unit) {
        uint8_t *restrict bytes = (uint8_t *)draws;
        draw_single_cases(data.rows, &random, bytes);
        for (size_t row = 0; row < data.rows; row++)
            counts[row] = bytes[row];
        return;
    }
    cl_draw_units(rows->urn, &random, draws);
    for (size_t row = 0; row < data.rows; row++)
        counts[row] = cl_mass(&data, row) == 0
                          ? 0
                          : (double)draws[unit[row]] * (data.clusters ? cl_cases(&data, row) : 1);
}
