/* Whole reports on small random batches, against the slow definitions. */
#include "support/audit.h"
#include "support/definitions.h"
#include "support/draw.h"

#include <float.h>

static const double *draw_per_class(size_t classes)
{
    double *values = SCRATCH(double, classes);
    for (size_t k = 0; k < classes; k++)
        values[k] = DRAW_FROM(0.1, 0.25, 0.5, 0.7, 1, 3);
    return values;
}

static cutline_options draw_options(const cutline_data *data)
{
    cutline_options options = cutline_default_options();
    options.beta = DRAW_FROM(1, 0.5, 2);
    if (data->task != CUTLINE_BINARY && draw_chance(0.3))
        options.cost_ratios = draw_per_class(data->classes);
    else
        options.cost_ratio = DRAW_FROM(1, 0.1, 10, 1.0 / 3, 2.5);
    if (!data->scores)
        return options;

    options.max_points = (size_t)DRAW_FROM(3, 4, 7, 256);
    options.objective = (cutline_objective)draw_below(CUTLINE_OBJECTIVE_MCC + 1);
    options.max_alert_rate = DRAW_FROM(NAN, NAN, NAN, 0.3);
    if (data->task == CUTLINE_MULTICLASS)
        options.top_k = draw_below(data->classes);
    else if (data->task == CUTLINE_MULTILABEL && draw_chance(0.3))
        options.thresholds = draw_per_class(data->classes);
    else
        options.threshold = DRAW_FROM(NAN, NAN, NAN, 0, 0.3, 1, -7, 9);
    return options;
}

static void audit_random_batches(cutline_task task, unsigned count)
{
    FOR_SEEDS (count) {
        cutline_data data = draw_batch(draw_recipe(task));
        if (data.predictions && draw_chance(0.5))
            data.scores = nullptr;
        cutline_options options = draw_options(&data);
        audit(evaluate(data, options), &data, &options);
    }
}

Test(definitions, binary)
{
    audit_random_batches(CUTLINE_BINARY, 2000);
}

Test(definitions, multiclass)
{
    audit_random_batches(CUTLINE_MULTICLASS, 700);
}

Test(definitions, multilabel)
{
    audit_random_batches(CUTLINE_MULTILABEL, 700);
}

Test(definitions, prevalence_rescales_the_classes)
{
    FOR_SEEDS (600) {
        cutline_data data = draw_batch(draw_recipe(CUTLINE_BINARY));
        if (isnan(auroc_by_pairs(samples_of(&data, 0))))
            continue;
        if (data.predictions && draw_chance(0.5))
            data.scores = nullptr;
        cutline_options options = draw_options(&data);
        options.prevalence = DRAW_FROM(0.5, 0.01, 0.2, 0.9);
        audit(evaluate(data, options), &data, &options);
    }
}

Test(definitions, a_few_dozen_classes)
{
    FOR_SEEDS (8) {
        recipe plan = draw_recipe(seed % 2 ? CUTLINE_MULTICLASS : CUTLINE_MULTILABEL);
        plan.rows = 150;
        plan.classes = 15 + draw_below(25);
        cutline_data data = draw_batch(plan);
        cutline_options options = draw_options(&data);
        audit(evaluate(data, options), &data, &options);
    }
}

/* Each lower score has worse odds than the last, so every cut is a corner of the hull. */
Test(definitions, a_hull_with_thousands_of_corners)
{
    constexpr size_t ROWS = 5000;
    cutline_label *labels = SCRATCH(cutline_label, ROWS);
    double *scores = SCRATCH(double, ROWS), *counts = SCRATCH(double, ROWS);
    for (size_t row = 0; row < ROWS; row++) {
        size_t level = row / 2;
        labels[row] = row % 2;
        scores[row] = (double)level;
        counts[row] = (double)(labels[row] ? 1 + level : ROWS - level);
    }
    cutline_data data = {.rows = ROWS, .labels = labels, .scores = scores, .counts = counts};
    cutline_options options = cutline_default_options();
    const cutline_report *report = evaluate(data, options);
    CHECK_EQUAL(report->curves.cost.points, 1 + ROWS / 2.0);
    audit(report, &data, &options);
}

/* Sorts change method with the size, and vector loops leave tails. */
Test(definitions, sizes_around_powers_of_two)
{
    FOR_SEEDS (60) {
        recipe plan = draw_recipe(CUTLINE_BINARY);
        plan.rows = ((size_t)32 << seed % 10) + seed % 3 - 1;
        plan.levels = (size_t)DRAW_FROM(0, 0, 100, 5000);
        cutline_data data = draw_batch(plan);
        cutline_options options = draw_options(&data);
        audit(evaluate(data, options), &data, &options);
    }
}

/* The library takes its own logarithms, four at a time. */
Test(definitions, log_loss_of_one_row_is_the_c_librarys_logarithm)
{
    FOR_SEEDS (2000) {
        const double score = ldexp(0.5 + draw_uniform() / 2, -(int)(seed % 50)), weight = 3;
        cutline_data data = {.rows = 1, .labels = &(cutline_label){1}, .scores = &score};
        data.weights = seed / 50 % 2 ? &weight : nullptr;
        double loss = evaluate(data, cutline_default_options())->log_loss;
        CHECK(fabs(loss / -log(score) - 1) < 4 * DBL_EPSILON);
    }
}
