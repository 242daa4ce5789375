/* Changes to a batch that must leave its report as it was. */
#include "support/definitions.h"
#include "support/draw.h"
#include "support/figures.h"
#include "support/rows.h"

#include <float.h>

enum { SEEDS = 150 };

static cutline_options thorough_options(cutline_task task)
{
    cutline_options options = cutline_default_options();
    options.cost_ratio = 2.5;
    options.beta = 2;
    options.confidence = 0.9;
    options.top_k = task == CUTLINE_MULTICLASS ? 1 : 0;
    options.max_points = CUTLINE_ALL_POINTS;
    return options;
}

static const figure *figures_of(cutline_data data)
{
    return report_figures(evaluate(data, thorough_options(data.task)));
}

static cutline_data draw_with(cutline_task task, masses kind)
{
    recipe plan = draw_recipe(task);
    plan.masses = kind;
    plan.groups = draw_below(3);
    return draw_batch(plan);
}

static size_t *draw_permutation(size_t count)
{
    size_t *order = SCRATCH(size_t, count);
    for (size_t i = 0; i < count; i++) {
        size_t other = draw_below(i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

Test(invariants, row_order_does_not_matter)
{
    FOR_SEEDS (SEEDS) {
        cutline_data data = draw_with(TASK_OF(seed), (masses)(seed % MASS_KINDS));
        cutline_data shuffled = pick_rows(&data, draw_permutation(data.rows), data.rows);
        check_figures(figures_of(shuffled), figures_of(data), ROUNDING);
    }
}

Test(invariants, counts_are_repeated_rows)
{
    FOR_SEEDS (SEEDS) {
        cutline_data data = draw_with(TASK_OF(seed), seed % 2 ? COUNTS : WEIGHTS_AND_COUNTS);
        cutline_data repeated = repeat_rows(&data, data.counts);
        repeated.counts = nullptr;
        check_figures(figures_of(data), without("rows", figures_of(repeated)), ROUNDING);
    }
}

Test(invariants, counts_resample_as_repeated_rows_do)
{
    FOR_SEEDS (SEEDS) {
        cutline_data data = draw_with(CUTLINE_BINARY, COUNTS);
        cutline_data repeated = repeat_rows(&data, data.counts);
        repeated.counts = nullptr;
        cutline_options options = thorough_options(CUTLINE_BINARY);
        options.bootstrap = 20;
        check_figures(report_figures(evaluate(data, options)),
                      without("rows", report_figures(evaluate(repeated, options))), ROUNDING);
    }
}

Test(invariants, whole_weights_are_counts_except_in_intervals)
{
    FOR_SEEDS (SEEDS) {
        cutline_data counted = draw_with(TASK_OF(seed), COUNTS), weighted = counted;
        weighted.weights = counted.counts;
        weighted.counts = nullptr;
        check_figures(figures_of(weighted), without("intervals warnings", figures_of(counted)),
                      ROUNDING);
    }
}

Test(invariants, rows_without_mass_are_absent)
{
    FOR_SEEDS (SEEDS) {
        cutline_data data = draw_with(TASK_OF(seed), (masses)(COUNTS + seed / 3 % 3));
        size_t width = score_width(&data);
        double *present = SCRATCH(double, data.rows);
        double *scores = scaled(data.scores, data.rows * width, 1);
        for (size_t row = 0; row < data.rows; row++) {
            present[row] = row_mass(&data, row) > 0;
            scores[row * width] += present[row] > 0 ? 0 : 99;
        }
        data.scores = scores;
        check_figures(figures_of(data), without("rows", figures_of(repeat_rows(&data, present))),
                      ROUNDING);
    }
}

Test(invariants, scaling_weights_moves_no_rate_or_interval)
{
    FOR_SEEDS (SEEDS) {
        cutline_data data = draw_with(TASK_OF(seed), seed % 2 ? WEIGHTS : WEIGHTS_AND_COUNTS);
        cutline_options options = thorough_options(data.task);
        options.bootstrap = 10;
        const figure *rates = only("intervals auroc auprc precision recall f1 mcc kappa accuracy "
                                   "threshold stability loss brier ece slope cost_ratio warnings",
                                   report_figures(evaluate(data, options)));
        data.weights = scaled(data.weights, data.rows, DRAW_FROM(1e-60, 1e-9, 7, 1e12, 1e60));
        check_figures(report_figures(evaluate(data, options)), rates, 1e-9);
    }
}

Test(invariants, equal_weights_give_the_unweighted_intervals)
{
    FOR_SEEDS (SEEDS) {
        cutline_data data = draw_with(TASK_OF(seed), seed % 2 ? UNIT_MASSES : COUNTS);
        const figure *plain = only("intervals warnings", figures_of(data));
        data.weights = scaled(nullptr, data.rows, 0.37);
        check_figures(figures_of(data), plain, ROUNDING);
    }
}

Test(invariants, float32_scores_equal_the_same_doubles)
{
    FOR_SEEDS (SEEDS) {
        cutline_data wide = draw_with(TASK_OF(seed), (masses)(seed % MASS_KINDS)), narrow = wide;
        size_t count = wide.rows * score_width(&wide);
        float *floats = SCRATCH(float, count);
        double *doubles = SCRATCH(double, count);
        for (size_t i = 0; i < count; i++)
            doubles[i] = floats[i] = (float)wide.scores[i];
        wide.scores = doubles;
        wide.score_type = CUTLINE_FLOAT32;
        narrow.scores = nullptr;
        narrow.scores_f32 = floats;
        check_figures(figures_of(narrow), figures_of(wide), 0);
    }
}

/* Class k becomes class to[k]. */
static cutline_data with_classes_moved(cutline_data data, const size_t *to)
{
    size_t classes = data.classes;
    double *scores = scratch(data.rows * classes, sizeof(double));
    cutline_label *labels = scratch(data.rows * classes, sizeof(cutline_label));
    for (size_t row = 0; row < data.rows; row++)
        for (size_t k = 0; k < classes; k++) {
            scores[row * classes + to[k]] = data.scores[row * classes + k];
            if (data.task == CUTLINE_MULTILABEL)
                labels[row * classes + to[k]] = data.labels[row * classes + k];
            else
                labels[row] = (cutline_label)to[data.labels[row]];
        }
    data.scores = scores;
    data.labels = labels;
    return data;
}

Test(invariants, permuting_classes_permutes_the_report)
{
    FOR_SEEDS (SEEDS) {
        recipe plan = draw_recipe(seed % 2 ? CUTLINE_MULTICLASS : CUTLINE_MULTILABEL);
        plan.predictions = false;
        /* The arg-max breaks ties by position. */
        plan.levels = plan.task == CUTLINE_MULTICLASS ? 0 : plan.levels;
        cutline_data data = draw_batch(plan);
        size_t classes = data.classes, *to = draw_permutation(classes);
        cutline_options options = thorough_options(data.task);
        const cutline_report *before = evaluate(data, options);
        const cutline_report *after = evaluate(with_classes_moved(data, to), options);

        check_figures(report_figures(after), without("classes confusion", report_figures(before)),
                      ROUNDING);
        for (size_t k = 0; k < classes; k++)
            check_figures(class_figures(&after->classes[to[k]]), class_figures(&before->classes[k]),
                          ROUNDING);
        for (size_t cell = 0; before->confusion && cell < classes * classes; cell++)
            CHECK_NEAR(after->confusion[to[cell / classes] * classes + to[cell % classes]],
                       before->confusion[cell]);
    }
}

Test(invariants, curves_change_no_other_figure)
{
    FOR_SEEDS (SEEDS) {
        cutline_data data = draw_with(TASK_OF(seed), (masses)(seed % MASS_KINDS));
        const figure *rest = without("curves cro.roc cro.pr.", figures_of(data));
        cutline_options options = thorough_options(data.task);
        options.max_points = seed % 2 ? 0 : CUTLINE_MIN_POINTS;
        check_figures(report_figures(evaluate(data, options)), rest, data.weights ? ROUNDING : 0);
    }
}

static double *transformed(const cutline_data *data, cutline_transform transform)
{
    size_t width = score_width(data);
    double *result = scratch(data->rows * width, sizeof(double));
    for (size_t i = 0; i < data->rows * width; i++) {
        double sum = 0;
        for (size_t k = 0; k < width; k++)
            sum += exp(data->scores[i - i % width + k]);
        double odds = exp(data->scores[i]);
        result[i] = odds / (transform == CUTLINE_TRANSFORM_SOFTMAX ? sum : 1 + odds);
    }
    return result;
}

Test(invariants, transforms_take_any_finite_logits)
{
    cutline_data data = {.task = CUTLINE_MULTICLASS,
                         .rows = 2,
                         .classes = 2,
                         .labels = (cutline_label[]){0, 1},
                         .scores = (double[]){DBL_MAX, -DBL_MAX, -2000, -1000}};
    cutline_options options = cutline_default_options();
    options.transform = CUTLINE_TRANSFORM_SOFTMAX;
    CHECK_NEAR(evaluate(data, options)->brier, 0);
    data.task = CUTLINE_BINARY;
    options.transform = CUTLINE_TRANSFORM_SIGMOID;
    CHECK_NEAR(evaluate(data, options)->brier, 1);
}

Test(invariants, a_transform_equals_transformed_scores)
{
    FOR_SEEDS (SEEDS) {
        recipe plan = draw_recipe(TASK_OF(seed));
        plan.logits = true;
        plan.levels = 0;
        plan.groups = draw_below(3);
        cutline_data data = draw_batch(plan);
        cutline_options options = thorough_options(data.task);
        options.transform =
            data.task == CUTLINE_MULTICLASS ? CUTLINE_TRANSFORM_SOFTMAX : CUTLINE_TRANSFORM_SIGMOID;
        const figure *actual = report_figures(evaluate(data, options));
        data.scores = transformed(&data, options.transform);
        check_figures(actual, figures_of(data), 1e-9);
    }
}
