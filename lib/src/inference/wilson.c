/* Under weights, clusters or a set prevalence, a proportion takes the number of plain cases that
 * would give it the same variance as its influence function does. */
#include "inference/wilson.h"

#include "base/clusters.h"
#include "inference/design_effect.h"

/* Cells by index and as bits; index / 2 is the true class. */
static constexpr unsigned CELLS = 4;
enum : unsigned { TN = 1 << 0, FP = 1 << 1, FN = 1 << 2, TP = 1 << 3, ALL = TN | FP | FN | TP };

typedef struct sample {
    double mass[CELLS];
    cl_cell_products rows; /* with each case as a cluster, so only the squares are not 0 */
    cl_cell_products clusters;
    bool clustered;
    bool stratified; /* the share of each class is set, not observed */
    double z;
} sample;

bool cl_count_cell_products(cl_job *job, const cutline_data *data, double cutoff,
                            cl_cell_products *products)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    const size_t count = cl_cluster_count(data);
    double (*cells)[CELLS] = cl_take_zeroed(&scratch, count, sizeof *cells);
    if (!cells)
        return false;
    const bool as_predicted = isnan(cutoff) && data->predictions;
    for (size_t row = 0; row < data->rows; row++) {
        bool predicted = as_predicted ? data->predictions[row] : cl_score(data, row) >= cutoff;
        cells[data->clusters[row]][2 * data->labels[row] + predicted] += cl_mass(data, row);
    }
    cl_cell_products sums = {};
    for (size_t cluster = 0; cluster < count; cluster++)
        for (unsigned i = 0; i < CELLS; i++)
            for (unsigned j = 0; j < CELLS; j++)
                sums.of[i][j] += cells[cluster][i] * cells[cluster][j];
    *products = sums;
    return true;
}

cl_cell_products cl_mirrored_products(const cl_cell_products *products)
{
    cl_cell_products mirror;
    for (unsigned i = 0; i < CELLS; i++)
        for (unsigned j = 0; j < CELLS; j++)
            mirror.of[i][j] = products->of[CELLS - 1 - i][CELLS - 1 - j];
    return mirror;
}

cutline_interval cl_score_interval(double share, double reach, double cases, double z)
{
    double pull = z * z / cases;
    double centre = (share + pull / 2) / (1 + pull);
    reach = sqrt(reach * reach + pull * pull / 4) / (1 + pull);
    return (cutline_interval){share == 0 ? 0 : cl_clamp(centre - reach, 0, 1),
                              share == 1 ? 1 : cl_clamp(centre + reach, 0, 1)};
}

static cl_sums sums_over(const sample *s, const cl_cell_products *products, unsigned cells)
{
    cl_sums sums = {};
    for (unsigned i = 0; i < CELLS; i++) {
        sums.mass += cells >> i & 1 ? s->mass[i] : 0;
        for (unsigned j = 0; j < CELLS; j++)
            sums.squares += cells >> i & cells >> j & 1 ? products->of[i][j] : 0;
    }
    return sums;
}

double cl_clusters_in_smaller_class(cl_cells mass, const cl_cell_products *products)
{
    const sample s = {.mass = {mass.tn, mass.fp, mass.fn, mass.tp}};
    return fmin(cl_effective_cases(sums_over(&s, products, TN | FP)),
                cl_effective_cases(sums_over(&s, products, FN | TP)));
}

/* The variance of the share, times the square of its denominator. */
static double spread_of(const sample *s, const cl_cell_products *products, unsigned yes,
                        unsigned no, double share)
{
    double influence[CELLS], spread = 0;
    for (unsigned i = 0; i < CELLS; i++)
        influence[i] = (yes >> i & 1) * (1 - share) - (no >> i & 1) * share;
    for (unsigned i = 0; s->stratified && i < CELLS; i += 2) {
        double mean = influence[i] + (influence[i + 1] - influence[i]) *
                                         cl_ratio(s->mass[i + 1], s->mass[i] + s->mass[i + 1]);
        influence[i] -= mean;
        influence[i + 1] -= mean;
    }
    for (unsigned i = 0; i < CELLS; i++)
        for (unsigned j = 0; j < CELLS; j++)
            spread += products->of[i][j] * influence[i] * influence[j];
    return spread;
}

/* `seen` is NaN where the rows do not vary. */
static double design_effect(const sample *s, unsigned cells, double seen)
{
    const cl_sums wholes = sums_over(s, &s->clusters, cells);
    return cl_design_effect(seen, cl_ratio(wholes.squares, sums_over(s, &s->rows, cells).squares),
                            cl_effective_cases(wholes), s->z);
}

static cutline_interval proportion(const sample *s, unsigned yes, unsigned no)
{
    const double whole = sums_over(s, &s->rows, yes | no).mass;
    const double share = cl_ratio(sums_over(s, &s->rows, yes).mass, whole);
    const double spread = share > 0 && share < 1 ? spread_of(s, &s->rows, yes, no, share) : 0;
    double cases;
    if (spread > 0) {
        cases = share * (1 - share) * whole * whole / spread;
        if (s->clustered)
            cases /=
                design_effect(s, yes | no, spread_of(s, &s->clusters, yes, no, share) / spread);
    } else {
        /* With one outcome unseen, a case of it would weigh what the cases of its class do. */
        unsigned unseen = share == 0 ? yes : share == 1 ? no : ALL;
        unsigned peers = (unseen & (TN | FP) ? TN | FP : 0) | (unseen & (FN | TP) ? FN | TP : 0);
        peers = sums_over(s, &s->rows, peers).mass > 0 ? peers : ALL;
        const cl_sums sums = sums_over(s, &s->rows, peers);
        cases = whole * cl_ratio(sums.mass, sums.squares);
        if (s->clustered)
            cases /= design_effect(s, yes | no, NAN);
    }
    return cl_score_interval(share, s->z * sqrt(share * (1 - share) / cases), cases, s->z);
}

static sample sample_of(cl_confusion confusion, const cl_cell_products *products, cl_scale by,
                        double z)
{
    const cl_cells m = confusion.mass, q = confusion.squares;
    const double mass[] = {m.tn, m.fp, m.fn, m.tp}, squares[] = {q.tn, q.fp, q.fn, q.tp};
    const double factor[] = {by.negative, by.negative, by.positive, by.positive};
    sample s = {.clustered = products, .z = z};
    for (unsigned i = 0; i < CELLS; i++) {
        s.mass[i] = mass[i] * factor[i];
        s.rows.of[i][i] = squares[i] * (factor[i] * factor[i]);
        for (unsigned j = 0; products && j < CELLS; j++)
            s.clusters.of[i][j] = products->of[i][j] * (factor[i] * factor[j]);
    }
    return s;
}

cutline_interval cl_wilson(cl_sums yes, cl_sums no, double z)
{
    const cl_confusion cells = {{.tp = yes.mass, .fn = no.mass},
                                {.tp = yes.squares, .fn = no.squares}};
    const sample s = sample_of(cells, nullptr, (cl_scale){1, 1}, z);
    return proportion(&s, TP, FN);
}

bool cl_clustered_wilson(cl_job *job, const cutline_data *data, const cutline_label *marks,
                         double z, cutline_interval *interval)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    cutline_label *right = cl_take(&scratch, data->rows, sizeof *right);
    double *counts = cl_take(&scratch, data->rows, sizeof *counts);
    if (!right || !counts)
        return false;
    for (size_t row = 0; row < data->rows; row++) {
        right[row] = marks[row] == 1;
        counts[row] = marks[row] == CUTLINE_NO_LABEL ? 0 : cl_cases(data, row);
    }
    const cutline_data rows = {.rows = data->rows,
                               .labels = right,
                               .predictions = right,
                               .weights = data->weights,
                               .counts = counts,
                               .clusters = data->clusters};
    cl_cell_products products;
    if (!cl_count_cell_products(job, &rows, NAN, &products))
        return false;
    const sample s = sample_of(cl_count_confusion(&rows, NAN), &products, (cl_scale){1, 1}, z);
    *interval = proportion(&s, TP, TN);
    return true;
}

void cl_set_proportions(cutline_intervals *intervals, cl_confusion confusion,
                        const cl_cell_products *products, const cl_scale *scale, double z)
{
    sample s = sample_of(confusion, products, scale ? *scale : (cl_scale){1, 1}, z);
    s.stratified = scale && s.mass[0] + s.mass[1] > 0 && s.mass[2] + s.mass[3] > 0;
    intervals->accuracy = proportion(&s, TP | TN, FP | FN);
    intervals->error_rate = proportion(&s, FP | FN, TP | TN);
    intervals->precision = proportion(&s, TP, FP);
    intervals->recall = proportion(&s, TP, FN);
    intervals->specificity = proportion(&s, TN, FP);
    intervals->fpr = proportion(&s, FP, TN);
    intervals->fnr = proportion(&s, FN, TP);
    intervals->npv = proportion(&s, TN, FN);
    intervals->alert_rate = proportion(&s, TP | FP, FN | TN);
}
