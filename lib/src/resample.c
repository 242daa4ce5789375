#include "resample.h"

#include "rows.h"

#include <string.h>

/* Drawing a case costs about a sixteenth of drawing a binomial for a unit. */
enum { CASES_WORTH_A_BINOMIAL = 16 };

static void add_unit(cl_stratum *stratum, size_t cut, double cases, double weight)
{
    size_t copies = stratum->size ? 1 : (size_t)cases;
    for (size_t copy = 0; copy < copies; copy++, stratum->units++) {
        stratum->cut[stratum->units] = (uint32_t)cut;
        if (stratum->size)
            stratum->size[stratum->units] = cases;
        if (stratum->weight)
            stratum->weight[stratum->units] = weight;
    }
}

/* Makes room for the units that were counted in `stratum`, or for their single cases. */
static bool open_stratum(cl_arena *arena, cl_stratum *stratum, bool weighted)
{
    bool by_case = stratum->cases <= (double)stratum->units * CASES_WORTH_A_BINOMIAL &&
                   stratum->cases <= CUTLINE_MAX_VALUES;
    size_t room = by_case ? (size_t)stratum->cases : stratum->units;
    stratum->units = 0;
    stratum->cut = cl_take(arena, room, sizeof *stratum->cut);
    stratum->size = by_case ? NULL : cl_take(arena, room, sizeof *stratum->size);
    stratum->weight = weighted ? cl_take(arena, room, sizeof *stratum->weight) : NULL;
    return cl_job_alive(arena->job);
}

static bool stratum_of_cuts(cl_arena *arena, const double *so_far, size_t last, cl_stratum *stratum)
{
    stratum->cases = so_far[last];
    for (size_t cut = 1; cut <= last; cut++)
        stratum->units += so_far[cut] > so_far[cut - 1];
    if (!open_stratum(arena, stratum, false))
        return false;
    for (size_t cut = 1; cut <= last; cut++)
        if (so_far[cut] > so_far[cut - 1])
            add_unit(stratum, cut, so_far[cut] - so_far[cut - 1], 1);
    return true;
}

static bool strata_of_rows(cl_arena *arena, const cutline_data *data, cl_population *population)
{
    cl_stratum *strata = population->stratum;
    for (size_t row = 0; row < data->rows; row++) {
        if (cl_mass(data, row) > 0) {
            strata[data->labels[row]].units++;
            strata[data->labels[row]].cases += cl_cases(data, row);
        }
    }
    if (!open_stratum(arena, &strata[0], true) || !open_stratum(arena, &strata[1], true))
        return false;
    uint32_t cuts[CL_BATCH];
    for (size_t row = 0; row < data->rows; row++) {
        if (row % CL_BATCH == 0)
            cl_cuts_of_scores(population->tally, data, row, cl_min(CL_BATCH, data->rows - row),
                              cuts);
        if (cl_mass(data, row) > 0)
            add_unit(&strata[data->labels[row]], cuts[row % CL_BATCH], cl_cases(data, row),
                     cl_weight(data, row));
    }
    return true;
}

bool cl_population_of(cl_arena *arena, const cutline_data *data, const cl_tally *tally,
                      cl_population *population)
{
    *population = (cl_population){.tally = tally};
    if (data->weights)
        return strata_of_rows(arena, data, population);
    return stratum_of_cuts(arena, tally->fp, tally->last, &population->stratum[0]) &&
           stratum_of_cuts(arena, tally->tp, tally->last, &population->stratum[1]);
}

bool cl_resample_room(cl_arena *arena, const cl_population *population, cl_resample *resample)
{
    for (size_t label = 0; label < 2; label++)
        resample->draws[label] = cl_take(arena, population->stratum[label].units, sizeof(double));
    return resample->draws[0] && resample->draws[1] &&
           cl_tally_like(arena, population->tally, population->tally->last, &resample->tally);
}

/* The top half of bits x count, which favours no index by more than 2^-32. */
static inline size_t index_below(uint64_t count, uint64_t bits)
{
    return ((bits >> 32) * count + ((bits & UINT32_MAX) * count >> 32)) >> 32;
}

static void draw_units(const cl_stratum *stratum, cl_random *random, double *draws)
{
    if (!stratum->size) {
        memset(draws, 0, stratum->units * sizeof *draws);
        cl_random local = *random;
        for (size_t i = 0; i < stratum->units; i++)
            draws[index_below(stratum->units, cl_random_bits(&local))]++;
        *random = local;
        return;
    }
    /* A multinomial is a chain of binomials, each over what the earlier ones left. */
    double draws_left = stratum->cases, cases_left = stratum->cases;
    for (size_t unit = 0; unit < stratum->units; unit++) {
        draws[unit] = cl_random_binomial(random, draws_left, stratum->size[unit] / cases_left);
        draws_left -= draws[unit];
        cases_left -= stratum->size[unit];
    }
}

void cl_draw(const cl_population *population, cl_random random, cl_resample *resample)
{
    const cl_tally *source = population->tally;
    double *threshold = resample->tally.threshold;
    double *tp = resample->tally.tp, *fp = resample->tally.fp;
    for (size_t label = 0; label < 2; label++) {
        const cl_stratum *stratum = &population->stratum[label];
        double *mass = memset(label ? tp : fp, 0, (source->last + 1) * sizeof *mass);
        double *draws = resample->draws[label];
        draw_units(stratum, &random, draws);
        for (size_t unit = 0; unit < stratum->units; unit++)
            mass[stratum->cut[unit]] += draws[unit] * (stratum->weight ? stratum->weight[unit] : 1);
    }
    /* Accumulates in place. A cut that was not drawn is overwritten by the next. */
    double tp_so_far = 0, fp_so_far = 0;
    size_t next = 1;
    for (size_t cut = 1; cut <= source->last; cut++) {
        double hits = tp[cut], alarms = fp[cut];
        threshold[next] = source->threshold[cut];
        tp[next] = tp_so_far += hits;
        fp[next] = fp_so_far += alarms;
        next += hits + alarms > 0;
    }
    resample->tally.last = next - 1;
    resample->tally.scale = (cl_scale){1, 1};
}

/* For a unit of many cases, the number expected to be missed by its draws. */
static inline double undrawn_cases(const cl_stratum *stratum, size_t unit, double draws)
{
    if (!stratum->size || stratum->size[unit] == 1)
        return (fabs(draws - 1) - draws + 1) / 2; /* 1 for no draws, else 0, with no branch */
    return stratum->size[unit] * exp(draws * log1p(-1 / stratum->size[unit]));
}

cl_cells cl_out_of_bag(const cl_population *population, const cl_resample *resample, size_t cut)
{
    double called[2], rest[2];
    for (size_t label = 0; label < 2; label++) {
        const cl_stratum *stratum = &population->stratum[label];
        double above = 0, below = 0;
        for (size_t unit = 0; unit < stratum->units; unit++) {
            double mass = undrawn_cases(stratum, unit, resample->draws[label][unit]) *
                          (stratum->weight ? stratum->weight[unit] : 1);
            if (stratum->cut[unit] <= cut)
                above += mass;
            else
                below += mass;
        }
        called[label] = above;
        rest[label] = below;
    }
    return (cl_cells){called[1], called[0], rest[1], rest[0]};
}
