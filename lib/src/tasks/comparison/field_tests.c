#include "tasks/comparison/field_tests.h"

#include "base/distribution.h"
#include "inference/bootstrap.h"
#include "inference/holm.h"
#include "inference/mcnemar.h"
#include "inference/obuchowski.h"
#include "inference/wilson.h"
#include "tasks/additions/resampled_fields.h"
#include "tasks/comparison/test_method.h"

typedef struct testing {
    cl_job *job;
    const cutline_options *options;
    const cl_model *models;
    const cutline_pair *pairs;
    double z;
    double cases;            /* or clusters, in the smaller class; infinite with many classes */
    double rows;             /* Kish's number of cases in that class, whatever their clusters */
    cl_test_method *methods; /* by field */
    size_t resampled_count;  /* of the fields that are tested by the bootstrap */
    cl_resampled_fields resampled;
    cutline_test *tests; /* pairs x fields */
} testing;

/* A binary difference rests mostly on the smaller class. */
static bool count_cases(testing *work)
{
    const cutline_data *data = &work->models->rows;
    work->cases = work->rows = INFINITY;
    if (data->task != CUTLINE_BINARY)
        return true;
    cl_sums classes[2] = {};
    for (size_t row = 0; row < data->rows; row++)
        cl_add_row(&classes[data->labels[row]], data, row);
    for (size_t label = 0; label < 2; label++)
        if (classes[label].mass > 0)
            work->rows = fmin(work->rows, cl_effective_cases(classes[label]));
    cl_cluster_spread spread = {.clusters = work->rows};
    const bool done = !data->clusters ||
                      cl_spread_of_deviations(work->job, data, nullptr, nullptr, work->z, &spread);
    work->cases = spread.clusters;
    return done;
}

static bool resample(cl_arena *arena, testing *work, size_t model_count)
{
    const cutline_options *options = work->options;
    cl_prepared *prepared = cl_take(arena, model_count, sizeof *prepared);
    cutline_field *fields = cl_take(arena, options->test_count, sizeof *fields);
    work->methods = cl_take(arena, options->test_count, sizeof *work->methods);
    if (!prepared || !fields || !work->methods)
        return false;
    bool countable = true;
    for (size_t m = 0; m < model_count; m++) {
        prepared[m] = (cl_prepared){work->models[m].rows, work->models[m].settings};
        countable &= work->models[m].right != nullptr;
    }
    for (size_t i = 0; i < options->test_count; i++) {
        work->methods[i] =
            cl_test_method_for(&options->tests[i], options, prepared->rows.task, countable);
        if (work->methods[i].kind == CL_BY_BOOTSTRAP)
            fields[work->resampled_count++] = options->tests[i];
    }
    const cutline_options rounds = {.bootstrap = cl_test_resamples(options), .seed = options->seed};
    return work->resampled_count == 0 ||
           cl_resample_fields(arena, &rounds, prepared, model_count, fields, work->resampled_count,
                              &work->resampled);
}

static void test_by_mcnemar(const testing *work, const cutline_pair *pair, cl_test_method method,
                            cutline_test *test)
{
    /* Who makes more errors is who gets fewer right. */
    const cl_model *a = &work->models[method.errors ? pair->b : pair->a];
    const cl_model *b = &work->models[method.errors ? pair->a : pair->b];
    const cl_discordance counted =
        cl_count_discordance(work->job, &a->rows, a->right, b->right, method.label, work->z);
    test->interval = cl_discordance_interval(counted, work->z);
    test->p_value = cl_mcnemar_p_value(counted);
}

/* The resamples give the standard error alone. Their percentiles could give no p-value below
 * 2 / resamples, and would inherit the bias of a value that each one optimises. */
static void test_by_bootstrap(const testing *work, const cutline_pair *pair, size_t field,
                              cutline_test *test)
{
    const size_t width = work->resampled_count;
    const cl_error_estimate error =
        cl_standard_error(cl_replicate_moments(&work->resampled.replicates, pair->a * width + field,
                                               pair->b * width + field),
                          fmin(work->cases, work->resampled.units));
    if (error.size > 0) {
        const double reach = error.size * cl_two_sided_t(work->z, error.freedom);
        test->interval = (cutline_interval){test->difference - reach, test->difference + reach};
        test->p_value = cl_two_sided_t_p(test->difference / error.size, error.freedom);
    } else if (test->difference == 0) {
        test->p_value = 1;
    }
}

/* A good model's area rests on its few bad cases, and a sample that lacks them shows too little
 * variance. So the interval reaches at least as far as z such cases could move the area. An end
 * that rules out 0 stays, since the test holds its level where the models are equal. */
static void allow_for_unseen_cases(const testing *work, cutline_test *test)
{
    const double least = work->z / work->rows;
    cutline_interval *interval = &test->interval;
    if (least == 0 || isnan(test->p_value))
        return;
    if (!(interval->low > 0))
        interval->low = fmax(-1, fmin(interval->low, test->difference - least));
    if (!(interval->high < 0))
        interval->high = fmin(1, fmax(interval->high, test->difference + least));
}

static void test_pair(void *argument, size_t index)
{
    const testing *work = argument;
    const cutline_pair *pair = &work->pairs[index];
    for (size_t i = 0, resampled = 0; i < work->options->test_count; i++) {
        const cutline_field *field = &work->options->tests[i];
        const cl_test_method method = work->methods[i];
        cutline_test *test = &work->tests[index * work->options->test_count + i];
        *test = (cutline_test){cl_field_value(work->models[pair->a].report, field) -
                                   cl_field_value(work->models[pair->b].report, field),
                               {NAN, NAN},
                               .p_value = NAN};
        resampled += method.kind == CL_BY_BOOTSTRAP;
        if (!isfinite(test->difference)) {
            test->difference = NAN;
        } else if (method.kind == CL_BY_DELONG) {
            test->interval = pair->interval;
            test->p_value = pair->p_value;
        } else if (method.kind == CL_BY_MCNEMAR) {
            test_by_mcnemar(work, pair, method, test);
        } else {
            test_by_bootstrap(work, pair, resampled - 1, test);
        }
        if (field->parts & CUTLINE_PART(AREAS))
            allow_for_unseen_cases(work, test);
    }
}

bool cl_test_fields(cl_job *job, const cutline_options *options, const cl_model *models,
                    const cutline_comparison *comparison, cutline_pair *pairs)
{
    if (options->test_count == 0)
        return true;
    const size_t width = options->test_count, count = comparison->pair_count * width;
    CL_SCOPED cl_arena scratch = {.job = job};
    testing work = {
        job,
        options,
        models,
        pairs,
        cl_two_sided_z(comparison->confidence),
        .tests = cl_take(&job->results, comparison->pair_count, width * sizeof(cutline_test))};
    if (!work.tests || !count_cases(&work) || !resample(&scratch, &work, comparison->model_count) ||
        !cl_run(job, comparison->pair_count, models->rows.rows, test_pair, &work) ||
        !cl_adjust_by_holm(job, work.tests, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        cutline_test *test = &work.tests[i];
        cutline_pair *pair = &pairs[i / width];
        const double lead = test->difference * options->tests[i % width].sense;
        test->better = CUTLINE_NO_MODEL;
        if (lead != 0 && test->p_adjusted < 1 - comparison->confidence)
            test->better = lead > 0 ? pair->a : pair->b;
        if (!isnan(test->difference) && isnan(test->interval.low))
            pair->warnings |= CL_WARNING(ZERO_WIDTH_INTERVAL);
        if (round(work.cases) < CL_ENOUGH_CASES)
            pair->warnings |= CL_WARNING(FEW_CASES);
        pair->tests = test - i % width;
    }
    return true;
}
