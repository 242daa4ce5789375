#include "inference/resample.h"

#include "base/clusters.h"
#include "base/rows.h"
#include "inference/draws.h"
#include "inference/wilson.h"
#include "tally/locate.h"

/* Drawing a case costs about a sixteenth of drawing a binomial for a unit. */
static constexpr double CASES_WORTH_A_BINOMIAL = 16;

/* Makes room for `units` of several cases each, or for their single cases. */
static bool open_stratum(cl_arena *arena, size_t last_cut, bool weighted, cl_stratum *stratum)
{
    bool by_case = stratum->cases <= (double)stratum->units * CASES_WORTH_A_BINOMIAL &&
                   stratum->cases <= CUTLINE_MAX_VALUES;
    if (by_case)
        stratum->units = (size_t)stratum->cases;
    else
        stratum->size = cl_take(arena, stratum->units, sizeof *stratum->size);
    if (weighted)
        stratum->weight = cl_take(arena, stratum->units, sizeof *stratum->weight);
    stratum->called = cl_take_zeroed(arena, last_cut + 1, sizeof *stratum->called);
    return cl_job_alive(arena->job);
}

static uint32_t units_for(const cl_stratum *stratum, double cases)
{
    return stratum->size ? cases > 0 : (uint32_t)cases;
}

static bool stratum_of_cuts(cl_arena *arena, const double *so_far, size_t last, cl_stratum *stratum)
{
    stratum->cases = stratum->effective_cases = so_far[last];
    for (size_t cut = 1; cut <= last; cut++)
        stratum->units += so_far[cut] > so_far[cut - 1];
    if (!open_stratum(arena, last, false, stratum))
        return false;
    for (size_t cut = 1; cut <= last; cut++) {
        double cases = so_far[cut] - so_far[cut - 1];
        stratum->called[cut] = stratum->called[cut - 1] + units_for(stratum, cases);
        if (stratum->size && cases > 0)
            stratum->size[stratum->called[cut - 1]] = cases;
    }
    return true;
}

/* The cases of a row are drawn together where it is in a cluster, so they count as one. */
static double drawn_cases(const cutline_data *data, size_t row)
{
    return cl_mass(data, row) == 0 ? 0 : data->clusters ? 1 : cl_cases(data, row);
}

/* A counting sort of the rows by cut, in which `called` runs ahead as each cut's next free unit. */
static void sort_into_units(const cutline_data *data, const cl_place *places, size_t last_cut,
                            cl_stratum strata[2])
{
    for (size_t row = 0; row < data->rows; row++) {
        cl_stratum *own = &strata[data->labels[row]];
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a label is 0 or 1, and both are open
        own->called[places[row].at_least] += units_for(own, drawn_cases(data, row));
    }
    cl_sizes_to_starts(strata[0].called, last_cut + 1);
    cl_sizes_to_starts(strata[1].called, last_cut + 1);
    for (size_t row = 0; row < data->rows; row++) {
        cl_stratum *own = &strata[data->labels[row]];
        for (uint32_t units = units_for(own, drawn_cases(data, row)); units > 0; units--) {
            uint32_t unit = own->called[places[row].at_least]++;
            if (own->weight)
                own->weight[unit] = own->cluster ? cl_mass(data, row) : data->weights[row];
            if (own->cluster)
                own->cluster[unit] = data->clusters[row];
            if (own->size)
                own->size[unit] = cl_cases(data, row);
        }
    }
}

static bool strata_of_rows(cl_arena *arena, const cutline_data *data, cl_population *population)
{
    cl_stratum *strata = population->stratum;
    cl_sums sums[2] = {};
    for (size_t row = 0; row < data->rows; row++) {
        if (cl_mass(data, row) > 0) {
            cl_add_row(&sums[data->labels[row]], data, row);
            strata[data->labels[row]].units++;
            strata[data->labels[row]].cases += drawn_cases(data, row);
        }
    }
    for (size_t label = 0; label < 2; label++) {
        strata[label].effective_cases = cl_effective_cases(sums[label]);
        if (data->clusters)
            strata[label].cluster = cl_take(arena, strata[label].units, sizeof(uint32_t));
    }
    size_t last = population->tally->last;
    CL_SCOPED cl_arena scratch = {.job = arena->job};
    cl_place *places = cl_take(&scratch, data->rows, sizeof *places);
    cl_locator locator;
    if (!places || !cl_locator_for(&scratch, population->tally, &locator) ||
        !open_stratum(arena, last, cl_has_masses(data), &strata[0]) ||
        !open_stratum(arena, last, cl_has_masses(data), &strata[1]))
        return false;
    for (size_t row = 0; row < data->rows; row += CL_BATCH)
        cl_locate(&locator, data, row, cl_min(CL_BATCH, data->rows - row), places + row);
    sort_into_units(data, places, last, strata);
    return true;
}

bool cl_population_of(cl_arena *arena, const cutline_data *data, const cl_tally *tally,
                      cl_population *population)
{
    *population = (cl_population){tally, .clusters = data->clusters ? cl_cluster_count(data) : 0};
    if (data->weights || data->clusters)
        return strata_of_rows(arena, data, population);
    return stratum_of_cuts(arena, tally->fp, tally->last, &population->stratum[0]) &&
           stratum_of_cuts(arena, tally->tp, tally->last, &population->stratum[1]);
}

bool cl_resample_room(cl_arena *arena, const cl_population *population, cl_resample *resample)
{
    size_t cuts = population->tally->last + 1;
    resample->tally = *population->tally;
    resample->tally.abridgeable = false;
    resample->tally.tp = cl_take(arena, cuts, sizeof(double));
    resample->tally.fp = cl_take(arena, cuts, sizeof(double));
    bool weighted = population->stratum[0].weight;
    resample->tally.fn = weighted ? cl_take(arena, cuts, sizeof(double)) : nullptr;
    resample->tally.tn = weighted ? cl_take(arena, cuts, sizeof(double)) : nullptr;
    resample->tally.positive_step = resample->tally.negative_step = nullptr;
    size_t units[2] = {population->stratum[0].units, population->stratum[1].units};
    resample->draws[0] = cl_take(arena, units[0], sizeof(int64_t));
    resample->draws[1] = cl_take(arena, units[1], sizeof(int64_t));
    resample->cluster_draws =
        population->clusters ? cl_take(arena, population->clusters, sizeof(int64_t)) : nullptr;
    resample->mass_before = cl_take(arena, cl_max(units[0], units[1]) + 1, sizeof(double));
    return cl_job_alive(arena->job);
}

static void draw_units(const cl_population *population, cl_random *random, cl_resample *resample)
{
    if (population->clusters)
        cl_draw_units((cl_urn){.units = population->clusters}, random, resample->cluster_draws);
    for (size_t label = 0; label < 2; label++) {
        const cl_stratum stratum = population->stratum[label];
        int64_t *draws = resample->draws[label];
        if (!stratum.cluster)
            cl_draw_units((cl_urn){stratum.units, stratum.cases, stratum.size}, random, draws);
        for (size_t unit = 0; stratum.cluster && unit < stratum.units; unit++)
            draws[unit] = resample->cluster_draws[stratum.cluster[unit]];
    }
}

/* Weights are summed again from the lowest score up, as in the tally of the sample. */
static void sum_from_below(const cl_stratum *stratum, const int64_t *draws, double *mass_after,
                           size_t last_cut, double *below)
{
    double mass = mass_after[stratum->units] = 0;
    for (size_t unit = stratum->units; unit-- > 0;)
        mass_after[unit] = mass += (double)draws[unit] * stratum->weight[unit];
    for (size_t cut = 0; cut <= last_cut; cut++)
        below[cut] = mass_after[stratum->called[cut]];
}

void cl_draw(const cl_population *population, cl_random *random, cl_resample *resample)
{
    draw_units(population, random, resample);
    for (size_t label = 0; label < 2; label++) {
        const cl_stratum stratum = population->stratum[label];
        const int64_t *draws = resample->draws[label];
        double *mass_before = resample->mass_before, mass = 0;
        int64_t cases = 0;
        mass_before[0] = 0;
        for (size_t unit = 0; unit < stratum.units; unit++) {
            cases += draws[unit];
            mass =
                stratum.weight ? mass + (double)draws[unit] * stratum.weight[unit] : (double)cases;
            mass_before[unit + 1] = mass;
        }
        double *so_far = label ? resample->tally.tp : resample->tally.fp;
        for (size_t cut = 0; cut <= resample->tally.last; cut++)
            so_far[cut] = mass_before[stratum.called[cut]];
        if (stratum.weight)
            sum_from_below(&stratum, draws, mass_before, resample->tally.last,
                           label ? resample->tally.fn : resample->tally.tn);
    }
}

/* A unit of many cases adds the number that its draws are expected to miss. */
static double undrawn_mass(const cl_stratum *stratum, const int64_t *draws, size_t from, size_t to)
{
    if (!stratum->size && !stratum->weight) {
        uint64_t undrawn = 0;
        for (size_t unit = from; unit < to; unit++)
            undrawn += (uint64_t)(draws[unit] - 1) >> 63;
        return (double)undrawn;
    }
    double mass = 0;
    for (size_t unit = from; unit < to; unit++) {
        double size = stratum->size ? stratum->size[unit] : 1;
        double cases =
            size == 1 ? draws[unit] == 0 : size * exp((double)draws[unit] * log1p(-1 / size));
        mass += cases * (stratum->weight ? stratum->weight[unit] : 1);
    }
    return mass;
}

cl_cells cl_out_of_bag(const cl_population *population, const cl_resample *resample, size_t cut)
{
    double called[2], rest[2];
    for (size_t label = 0; label < 2; label++) {
        const cl_stratum *stratum = &population->stratum[label];
        called[label] = undrawn_mass(stratum, resample->draws[label], 0, stratum->called[cut]);
        rest[label] =
            undrawn_mass(stratum, resample->draws[label], stratum->called[cut], stratum->units);
    }
    return (cl_cells){called[1], called[0], rest[1], rest[0]};
}
