/* Holds the estimate of an evaluation against what it really takes. */
#include "support/draw.h"
#include "support/rows.h"
#include "support/runtimes.h"

#include <stdlib.h>

typedef struct usage {
    atomic_size_t now, peak;
} usage;

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

static void *reallocate(void *context, void *block, size_t size)
{
    usage *used = context;
    header *old = block ? (header *)block - 1 : nullptr;
    used->now -= old ? old->size : 0;
    if (size == 0) {
        free(old);
        return nullptr;
    }
    header *fresh = realloc(old, sizeof *fresh + size);
    CHECK(fresh);
    fresh->size = size;
    size_t now = used->now += size, peak = used->peak;
    while (now > peak && !atomic_compare_exchange_weak(&used->peak, &peak, now))
        ;
    return fresh + 1;
}

static cutline_shape shape_of(const cutline_data *data)
{
    double cases = 0;
    for (size_t row = 0; data->counts && row < data->rows; row++)
        cases += data->counts[row];
    return (cutline_shape){data->task,
                           data->rows,
                           data->classes,
                           data->group_count,
                           cases,
                           .scored = data->scores,
                           .predicted = data->predictions,
                           .weighted = data->weights,
                           .clustered = data->clusters,
                           .threads = 2,
                           .cost_columns = (size_t)(data->miss_costs != nullptr) +
                                           (data->false_alarm_costs != nullptr) +
                                           (data->hit_costs != nullptr)};
}

static void check_memory_of(cutline_data data, recipe plan, cutline_options options)
{
    usage used = {};
    const cutline_runtime runtime = {&used, reallocate, .parallel_for = TWO_THREADS.parallel_for};
    cutline_report *report;
    CHECK(cutline_evaluate(&data, &options, &runtime, &report, nullptr) == CUTLINE_OK);
    cutline_report_free(report);
    const cutline_shape shape = shape_of(&data);
    double share = (double)used.peak / cutline_estimate_evaluation(&shape, &options).bytes;
    cr_log_info("task %d, %zu rows, %zu classes, %zu groups, masses %d, bootstrap %zu: %.2f",
                plan.task, plan.rows, plan.classes, plan.groups, plan.masses, options.bootstrap,
                share);
    if (share > 1 || share < 0.15)
        fail("%zu rows, %zu classes and %zu groups take %.2f of the estimate", plan.rows,
             plan.classes, plan.groups, share);
}

static void check_memory(recipe plan, cutline_options options)
{
    check_memory_of(draw_batch(plan), plan, options);
}

static const recipe PLANS[] = {
    {.rows = 200'000},
    {.rows = 200'000, .masses = WEIGHTS},
    {.rows = 100'000, .masses = WEIGHTS_AND_COUNTS, .groups = 1},
    {.rows = 50'000, .groups = 2000},
    {CUTLINE_MULTICLASS, .rows = 50'000, .classes = 3},
    {CUTLINE_MULTICLASS, .rows = 10'000, .classes = 15, .masses = WEIGHTS},
    {CUTLINE_MULTICLASS, .rows = 2000, .classes = 100, .groups = 4},
    {CUTLINE_MULTILABEL, .rows = 5000, .classes = 30},
    {CUTLINE_MULTILABEL, .rows = 20'000, .classes = 5, .masses = WEIGHTS, .groups = 10},
};

Test(estimate, bounds_the_peak_of_memory_and_is_not_far_above_it)
{
    FOR_SEEDS (3 * countof(PLANS)) {
        cutline_options options = cutline_default_options();
        options.transform = seed % 3 == 1 ? CUTLINE_TRANSFORM_SIGMOID : CUTLINE_TRANSFORM_NONE;
        options.bootstrap = seed % 3 == 2 ? 4 : 0;
        check_memory(PLANS[seed / 3], options);
    }
}

Test(estimate, counts_the_memory_of_clusters_and_of_averages)
{
    FOR_SEEDS (2 * countof(PLANS)) {
        recipe plan = PLANS[seed / 2];
        plan.rows /= 2;
        cutline_data data = draw_batch(plan);
        uint32_t *clusters = SCRATCH(uint32_t, data.rows);
        for (size_t row = 0; row < data.rows; row++)
            clusters[row] = (uint32_t)draw_bits();
        data.clusters = seed % 2 ? clusters : nullptr;
        cutline_options options = cutline_default_options();
        options.parts |= CUTLINE_PART(AVERAGE_INTERVALS);
        options.bootstrap = 4;
        check_memory_of(data, plan, options);
    }
}

/* Most is taken where all rows are positive, and where all bands cost the same. */
Test(estimate, counts_the_memory_of_cost_columns_and_bands)
{
    FOR_SEEDS (4 * countof(PLANS)) {
        const recipe plan = PLANS[seed / 4];
        cutline_data data = draw_batch(plan);
        cutline_options options = cutline_default_options();
        options.parts |= CUTLINE_PART(BY_EXPECTED_COST);
        const double *ones = scaled(nullptr, data.rows, 1);
        cutline_label *labels = SCRATCH(cutline_label, data.rows * label_width(&data));
        for (size_t cell = 0; cell < data.rows * label_width(&data); cell++)
            labels[cell] = 1;
        data.labels = plan.task == CUTLINE_BINARY ? labels : data.labels;
        data.miss_costs = seed % 4 > 0 ? ones : nullptr;
        data.hit_costs = seed % 4 > 1 ? ones : nullptr;
        options.hit_cost = seed % 4 > 1 ? NAN : 1;
        options.review_cost = seed % 4 % 3 == 0 ? 1 : NAN;
        check_memory_of(data, plan, options);
    }
}

Test(estimate, counts_the_memory_of_points_and_extra_curves)
{
    static const cutline_target targets[50] = {{CUTLINE_AT_FPR, 0.1}, {CUTLINE_AT_PRECISION, 0.5}};
    FOR_SEEDS (2 * countof(PLANS)) {
        recipe plan = PLANS[seed / 2];
        plan.rows /= 2;
        plan.groups /= 10;
        cutline_options options = cutline_default_options();
        options.parts = ~CUTLINE_PART(AVERAGE_INTERVALS);
        options.at = targets;
        options.at_count = countof(targets);
        options.direction = seed % 4 == 1 ? CUTLINE_LOWER : CUTLINE_HIGHER;
        options.bootstrap = seed % 2 ? 4 : 0;
        check_memory(plan, options);
    }
    cutline_options options = cutline_default_options();
    options.at = targets;
    options.at_count = countof(targets);
    options.bootstrap = 500;
    check_memory((recipe){.rows = 10}, options);
}

Test(estimate, counts_the_memory_of_tiny_groups)
{
    FOR_SEEDS (9) {
        const size_t groups = (size_t[]){129, 400, 5000}[seed / 3];
        check_memory((recipe){TASK_OF(seed), 2 * groups, 2, .groups = groups},
                     cutline_default_options());
    }
}

Test(estimate, counts_the_memory_of_many_resamples)
{
    cutline_options options = cutline_default_options();
    options.bootstrap = 50'000;
    check_memory((recipe){.rows = 10}, options);
}

static double work_of(cutline_shape shape, cutline_parts parts)
{
    cutline_options options = cutline_default_options();
    options.bootstrap = 1000;
    options.parts = parts;
    return cutline_estimate_evaluation(&shape, &options).resampled_scores;
}

Test(estimate, small_groups_many_classes_and_counts_are_work)
{
    const cutline_shape plain = {.rows = 1000, .scored = true};
    cutline_shape grouped = plain, counted = plain;
    grouped.group_count = 1000;
    counted.cases = 1e12;
    const cutline_shape classes = {CUTLINE_MULTICLASS, .rows = 1000, .classes = 1000,
                                   .predicted = true};
    const double base = work_of(plain, ~CUTLINE_PART(AVERAGE_INTERVALS));
    CHECK(base >= 1e6 && base < 1.1e6);
    CHECK(work_of(grouped, CUTLINE_ALL_PARTS) > 50 * base);
    CHECK(work_of(classes, CUTLINE_ALL_PARTS) > 50 * base);
    CHECK(work_of(counted, CUTLINE_ALL_PARTS) > 15 * base);
    CHECK_EQUAL(work_of(grouped, CUTLINE_PART(AREAS) | CUTLINE_PART(BOOTSTRAP)), base);
    CHECK_EQUAL(work_of(grouped, ~(CUTLINE_PART(BOOTSTRAP) | CUTLINE_PART(AVERAGE_INTERVALS))), 0);
}

Test(estimate, a_test_is_work_unless_it_has_a_closed_form)
{
    const cutline_shape shape = {.rows = 1000, .scored = true};
    cutline_field field = {.offset = offsetof(cutline_report, auroc), CUTLINE_PART(AREAS), 1};
    cutline_options options = cutline_default_options();
    options.tests = &field;
    options.test_count = 1;
    CHECK_EQUAL(cutline_estimate_evaluation(&shape, &options).resampled_scores, 0);
    field.offset = offsetof(cutline_report, auprc);
    CHECK(cutline_estimate_evaluation(&shape, &options).resampled_scores >= 1e6);
    CHECK(work_of(shape, CUTLINE_ALL_PARTS) > 1.5e6);
}
