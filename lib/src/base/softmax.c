/* A class's log-odds are its logit less the log of the sum of the others' exponentials. That sum is
 * taken relative to the highest of those others, so it is at least 1 and cannot underflow. */
#include "base/softmax.h"

#include "base/exponential.h"
#include "base/logarithm.h"
#include "base/processor.h"
#include "base/rows.h"

#include <float.h>
#include <math.h>

/* Exponentials and logarithms are taken over whole rows that hold about this many scores. */
static constexpr size_t BATCH_CELLS = 512;

typedef struct transforming {
    cl_job *job;
    const cutline_data *data;
    double *log_odds;
} transforming;

/* Turns each logit into its lead over the highest of the others, and returns the top class.
 * Each exponent is relative to the runner-up; the top class's is the runner-up's relative to it. */
static inline size_t take_leads(double *logit, size_t classes, double *exponent)
{
    size_t top = 0;
    double highest = -INFINITY, second = -INFINITY;
    for (size_t k = 0; k < classes; k++) {
        double lesser = logit[k] < highest ? logit[k] : highest;
        second = lesser > second ? lesser : second;
        top = logit[k] > highest ? k : top;
        highest = logit[k] > highest ? logit[k] : highest;
    }
    for (size_t k = 0; k < classes; k++) {
        exponent[k] = logit[k] - second;
        logit[k] -= highest;
    }
    exponent[top] = second - highest;
    logit[top] = highest - second;
    return top;
}

/* Turns the exponentials of those exponents into each class's sum of the others. */
static inline void sum_others(double *term, size_t classes, size_t top)
{
    const double runner_up = term[top];
    double sum = 0;
    term[top] = 0;
    for (size_t k = 0; k < classes; k++)
        sum += term[k];
    for (size_t k = 0; k < classes; k++)
        term[k] = 1 + (sum - term[k]) * runner_up;
    term[top] = sum;
}

static inline void transform_rows(double *logit, size_t rows, size_t classes, double *term)
{
    const size_t cells = rows * classes;
    size_t top[BATCH_CELLS];
    for (size_t row = 0; row < rows; row++)
        top[row] = take_leads(logit + row * classes, classes, term + row * classes);
    for (size_t i = 0; i < cells; i += CL_LANES)
        cl_put_lanes(term, i, cells, cl_exp_lanes(cl_load_lanes(term, i, cells - 1)));
    for (size_t row = 0; row < rows; row++)
        sum_others(term + row * classes, classes, top[row]);
    for (size_t i = 0; i < cells; i += CL_LANES) {
        cl_lanes others = cl_log_lanes(cl_factor_lanes(cl_load_lanes(term, i, cells - 1)));
        cl_lanes log_odds = cl_load_lanes(logit, i, cells - 1) - others;
        cl_put_lanes(logit, i, cells, cl_clamp_lanes(log_odds, -DBL_MAX, DBL_MAX));
    }
}

static void transform_part(void *argument, size_t part)
{
    const transforming *work = argument;
    const cutline_data *data = work->data;
    const size_t classes = data->classes, batch = cl_max(BATCH_CELLS / classes, 1);
    const cl_range rows = cl_part(data->rows, cl_row_parts(data), part);
    CL_SCOPED cl_arena scratch = {.job = work->job};
    double *terms = cl_take(&scratch, batch * classes, sizeof *terms);
    for (size_t row = rows.from; terms && row < rows.to; row += batch) {
        size_t count = cl_min(batch, rows.to - row);
        double *out = work->log_odds + row * classes;
        cl_copy_scores(data, row * classes, count * classes, out);
        if (classes == 1) /* a lone class is certain */
            for (size_t i = 0; i < count; i++)
                out[i] = DBL_MAX;
        else
            transform_rows(out, count, classes, terms);
    }
}
CL_VECTOR_CLONES(transform_part)

bool cl_softmax_log_odds(cl_arena *arena, cutline_data *data)
{
    cl_job *job = arena->job;
    transforming work = {job, data, cl_take(arena, cl_score_count(data), sizeof(double))};
    if (!cl_run(job, cl_row_parts(data), cl_score_count(data), CL_FASTEST(job, transform_part),
                &work))
        return false;
    data->scores = work.log_odds;
    data->scores_f32 = nullptr;
    return true;
}
