#include "inference/obuchowski.h"

#include "base/clusters.h"
#include "inference/delong.h"
#include "inference/design_effect.h"
#include "inference/wilson.h"
#include "tally/measures/areas.h"

/* By label. */
typedef struct cluster {
    double mass[2], deviation[2];
} cluster;

/* With equal clusters, each class's factor is C / (C - 1) over its mass squared. */
static double variance_of(const cluster *clusters, size_t count, const cl_sums classes[2])
{
    double factor[2], variance = 0;
    for (size_t label = 0; label < 2; label++)
        factor[label] =
            sqrt(cl_ratio(1, classes[label].mass * classes[label].mass - classes[label].squares));
    for (size_t i = 0; i < count; i++) {
        double own = factor[0] * clusters[i].deviation[0] + factor[1] * clusters[i].deviation[1];
        variance += own * own;
    }
    return variance;
}

bool cl_spread_of_deviations(cl_job *job, const cutline_data *data, const double *deviations,
                             const double *minus, double z, cl_cluster_spread *spread)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    const size_t count = cl_cluster_count(data);
    cluster *clusters = cl_take_zeroed(&scratch, count, sizeof *clusters);
    if (!clusters)
        return false;
    cl_sums rows[2] = {}, wholes[2] = {};
    for (size_t row = 0; row < data->rows; row++) {
        const cutline_label label = data->labels[row];
        cluster *own = &clusters[data->clusters[row]];
        cl_add_row(&rows[label], data, row);
        own->mass[label] += cl_mass(data, row);
        if (deviations)
            own->deviation[label] +=
                cl_mass(data, row) * (deviations[row] - (minus ? minus[row] : 0));
    }
    double cluster_size = 1, fewest = INFINITY;
    for (size_t label = 0; label < 2; label++) {
        for (size_t i = 0; i < count; i++) {
            const double mass = clusters[i].mass[label];
            wholes[label] = cl_sums_added(wholes[label], (cl_sums){mass, mass * mass});
        }
        if (wholes[label].mass > 0) {
            cluster_size = fmax(cluster_size, wholes[label].squares / rows[label].squares);
            fewest = fmin(fewest, cl_effective_cases(wholes[label]));
        }
    }
    const double independent =
        deviations ? cl_variance_of_deviations(data, deviations, minus) : NAN;
    const double variance = variance_of(clusters, count, wholes) * (independent != 0);
    const double effect =
        cl_design_effect(cl_ratio(variance, independent), cluster_size, fewest, z);
    *spread = (cl_cluster_spread){variance, isnan(variance) ? NAN : independent * effect,
                                  .clusters = isinf(fewest) ? 0 : fewest,
                                  .single = cluster_size < 1 + 1e-9};
    for (size_t label = 0; label < 2; label++)
        spread->cases[label] =
            fmax(cl_effective_cases(rows[label]) / effect, cl_effective_cases(wholes[label]));
    return true;
}

bool cl_spread_of_tally(cl_job *job, const cutline_data *data, const cl_tally *tally, double z,
                        cl_cluster_spread *spread)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    cl_areas areas;
    if (!cl_measure_areas(job, tally, 0, (cl_cells){}, &areas))
        return false;
    const double *deviations =
        isnan(areas.roc) ? nullptr : cl_deviations(&scratch, data, tally, areas.roc);
    return cl_job_alive(job) && cl_spread_of_deviations(job, data, deviations, nullptr, z, spread);
}
