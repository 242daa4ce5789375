/* A group's report, against a call with only its rows. */
#include "support/definitions.h"
#include "support/draw.h"
#include "support/figures.h"
#include "support/rows.h"

static cutline_data draw_grouped(cutline_task task, bool logits)
{
    recipe plan = draw_recipe(task);
    plan.logits = logits;
    plan.groups = 1 + draw_below(4);
    return draw_batch(plan);
}

static void check_groups_alone(const cutline_data *data, cutline_options options)
{
    const cutline_report *whole = evaluate(*data, options);
    CHECK_EQUAL(whole->group_count, data->group_count);
    for (uint32_t group = 0; group < data->group_count; group++) {
        cutline_data alone = rows_of_group(data, group);
        const cutline_report *part = &whole->groups[group];
        CHECK_EQUAL(part->rows, alone.rows);
        CHECK_EQUAL(WARNS(part, EMPTY_GROUP), samples_of(&alone, 0).count == 0);
        if (WARNS(part, EMPTY_GROUP))
            CHECK(isnan(part->auroc) && isnan(part->metrics.accuracy) && !part->recommended.found);
        else
            check_figures(report_figures(part), report_figures(evaluate(alone, options)), ROUNDING);
    }
    cutline_data ungrouped = *data;
    ungrouped.groups = nullptr;
    ungrouped.group_count = 0;
    check_figures(report_figures(whole), report_figures(evaluate(ungrouped, options)), 0);
}

Test(groups, each_equals_its_rows_alone)
{
    FOR_SEEDS (300) {
        cutline_data data = draw_grouped(TASK_OF(seed), false);
        cutline_options options = cutline_default_options();
        options.cost_ratio = DRAW_FROM(1, 4);
        options.confidence = 0.95;
        options.bootstrap = (size_t)DRAW_FROM(0, 10);
        options.min_recall = DRAW_FROM(NAN, 0.8);
        check_groups_alone(&data, options);
    }
}

Test(groups, each_is_rescaled_to_the_prevalence)
{
    FOR_SEEDS (20) {
        cutline_data data = draw_batch((recipe){.rows = 600, .groups = 3, .masses = seed % 4});
        cutline_options options = cutline_default_options();
        options.prevalence = 0.05;
        options.confidence = 0.95;
        check_groups_alone(&data, options);
    }
}

Test(groups, hundreds_of_small_ones)
{
    FOR_SEEDS (2) {
        cutline_data data = draw_batch((recipe){.rows = 4000, .groups = 300, .masses = 2 * seed});
        check_groups_alone(&data, cutline_default_options());
    }
}

Test(groups, enough_rows_to_be_ordered_in_parts)
{
    seeded_scenario(0);
    cutline_data data = draw_batch((recipe){.rows = 530000, .groups = 7, .levels = 1000});
    check_groups_alone(&data, cutline_default_options());
}

static void check_column(const cutline_report *whole, const cutline_report *part,
                         const cutline_data *alone, size_t k, const cutline_options *options)
{
    bool binary = whole->task == CUTLINE_BINARY;
    const cutline_recommendation *best =
        binary ? &whole->recommended : &whole->classes[k].recommended;
    double threshold = binary ? whole->metrics.threshold : whole->classes[k].metrics.threshold;
    samples rows = samples_of(alone, k);
    if (rows.count == 0)
        return;
    check_point(binary ? &part->metrics : &part->classes[k].metrics,
                point_by_counting(rows, threshold, options));
    if (best->found)
        check_point(&part->at_recommended[k],
                    point_by_counting(rows, best->point.threshold, options));
    else
        CHECK(isnan(part->at_recommended[k].threshold) && isnan(part->at_recommended[k].tp));
}

Test(groups, the_whole_batch_sets_their_thresholds)
{
    FOR_SEEDS (300) {
        cutline_data data = draw_grouped(TASK_OF(seed), seed % 2);
        cutline_options options = cutline_default_options();
        options.cost_ratio = 3;
        options.min_precision = DRAW_FROM(NAN, 0.9);
        const cutline_report *whole = evaluate(data, options);
        CHECK(!whole->at_recommended);
        for (uint32_t group = 0; group < data.group_count; group++) {
            cutline_data alone = rows_of_group(&data, group);
            for (size_t k = 0; k < score_width(&data); k++)
                check_column(whole, &whole->groups[group], &alone, k, &options);
        }
    }
}

Test(groups, one_class_gives_undefined_areas_even_with_a_prevalence)
{
    cutline_data data = {.rows = 4,
                         .labels = (cutline_label[]){0, 1, 0, 0},
                         .scores = (double[]){0.2, 0.9, 0.6, 0.1},
                         .groups = (uint32_t[]){0, 0, 1, 1},
                         .group_count = 2};
    cutline_options options = cutline_default_options();
    options.prevalence = 0.5;
    const cutline_report *negatives = &evaluate(data, options)->groups[1];
    CHECK(isnan(negatives->auroc) && WARNS(negatives, NO_POSITIVES));
    CHECK_NEAR(negatives->metrics.fpr, 0.5);
}
