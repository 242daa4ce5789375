#include "inference/mcnemar.h"

#include "base/clusters.h"
#include "inference/design_effect.h"
#include "inference/wilson.h"
#include "tally/point.h"

typedef struct counting {
    const cutline_data *data;
    const bool *a_right, *b_right;
    int label;
} counting;

static inline bool is_labelled(const cutline_data *data, size_t row)
{
    const size_t width = cl_label_width(data);
    for (size_t cell = row * width; cell < (row + 1) * width; cell++)
        if (data->labels[cell] != CUTLINE_NO_LABEL)
            return true;
    return false;
}

static inline double cases_of(const counting *work, size_t row)
{
    const bool counted = work->label == CL_ANY_LABEL ? is_labelled(work->data, row)
                                                     : work->data->labels[row] == work->label;
    return counted ? cl_cases(work->data, row) : 0;
}

static cl_discordance count_cases(counting work)
{
    const size_t rows = work.data->rows;
    if (!work.data->counts && work.label == CL_ANY_LABEL && work.data->task != CUTLINE_MULTILABEL) {
        uint32_t only_a = 0, only_b = 0;
        for (size_t row = 0; row < rows; row++) {
            only_a += work.a_right[row] > work.b_right[row];
            only_b += work.b_right[row] > work.a_right[row];
        }
        return (cl_discordance){only_a, only_b, (double)rows};
    }
    cl_discordance sums = {};
    for (size_t row = 0; row < rows; row++) {
        const double cases = cases_of(&work, row);
        sums.only_a += cases * (work.a_right[row] > work.b_right[row]);
        sums.only_b += cases * (work.b_right[row] > work.a_right[row]);
        sums.cases += cases;
    }
    return sums;
}

static double design_effect(cl_job *job, counting work, cl_discordance all, double z)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    const size_t count = cl_cluster_count(work.data);
    struct {
        double cases, lead;
    } *clusters = cl_take_zeroed(&scratch, count, sizeof *clusters);
    if (!clusters)
        return NAN;
    for (size_t row = 0; row < work.data->rows; row++) {
        const double cases = cases_of(&work, row);
        clusters[work.data->clusters[row]].cases += cases;
        clusters[work.data->clusters[row]].lead += cases * (work.a_right[row] - work.b_right[row]);
    }
    const double lead = all.only_a - all.only_b, mean = cl_ratio(lead, all.cases);
    double spread = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double deviation = clusters[i].lead - mean * clusters[i].cases;
        spread += deviation * deviation;
        squares += clusters[i].cases * clusters[i].cases;
    }
    return cl_design_effect(cl_ratio(spread, all.only_a + all.only_b - lead * mean),
                            cl_ratio(squares, all.cases),
                            cl_effective_cases((cl_sums){all.cases, squares}), z);
}

cl_discordance cl_count_discordance(cl_job *job, const cutline_data *data, const bool *a_right,
                                    const bool *b_right, int label, double z)
{
    const counting work = {data, a_right, b_right, label};
    const cl_discordance all = count_cases(work);
    const double effect = data->clusters ? design_effect(job, work, all, z) : 1;
    return (cl_discordance){all.only_a / effect, all.only_b / effect, all.cases / effect};
}

double cl_mcnemar_p_value(cl_discordance counted)
{
    const double a = counted.only_a, b = counted.only_b;
    if (!(counted.cases > 0))
        return NAN;
    return fabs(a - b) <= 1 ? 1 : fmin(1, 2 * cl_binomial_tail(fmax(a, b), a + b, 0.5));
}

/* Wald's, after each model gains one case that only it gets right (Bonett and Price, 2012). */
cutline_interval cl_discordance_interval(cl_discordance counted, double z)
{
    const double cases = counted.cases > 0 ? counted.cases + 2 : NAN;
    const double a = (counted.only_a + 1) / cases, b = (counted.only_b + 1) / cases;
    const double reach = z * sqrt((a + b - (a - b) * (a - b)) / cases);
    return (cutline_interval){cl_clamp(a - b - reach, -1, 1), cl_clamp(a - b + reach, -1, 1)};
}
