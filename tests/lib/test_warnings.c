/* Each warning comes exactly when its cause is there. */
#include "support/definitions.h"
#include "support/draw.h"

#include <string.h>

Test(warnings, binary)
{
    FOR_SEEDS (2000) {
        cutline_data data = draw_batch(draw_recipe(CUTLINE_BINARY));
        const cutline_report *report = evaluate(data, cutline_default_options());
        const cutline_point *at = &report->metrics, *best = &report->recommended.point;
        bool logits = !are_probabilities(samples_of(&data, 0));
        CHECK_EQUAL(WARNS(report, NO_POSITIVES), report->positives == 0);
        CHECK_EQUAL(WARNS(report, NO_NEGATIVES), report->negatives == 0);
        CHECK_EQUAL(WARNS(report, NONE_CALLED_POSITIVE), isnan(at->precision) != 0);
        CHECK_EQUAL(WARNS(report, NONE_CALLED_NEGATIVE), isnan(at->npv) != 0);
        CHECK_EQUAL(WARNS(report, WORSE_THAN_CHANCE), report->auroc < 0.5 - ROUNDING);
        CHECK_EQUAL(WARNS(report, NOT_PROBABILITIES), logits);
        CHECK_EQUAL(WARNS(report, THRESHOLD_FITTED),
                    logits && !are_margins(samples_of(&data, 0)) && !data.predictions);
        CHECK_EQUAL(WARNS(report, RECOMMENDS_NOBODY), isnan(best->precision) != 0);
        CHECK_EQUAL(WARNS(report, RECOMMENDS_EVERYBODY), isnan(best->npv) != 0);
        CHECK(!WARNS(report, FEW_CASES) && !WARNS(report, NO_RECOMMENDATION));
    }
}

/* Labels that read the same in both directions give an AUROC of exactly one half. */
Test(warnings, rounding_is_not_worse_than_chance)
{
    FOR_SEEDS (200) {
        enum { ROWS = 20 };
        cutline_label labels[ROWS];
        double scores[ROWS], weights[ROWS];
        for (size_t row = 0, twin = ROWS - 1; row < twin; row++, twin--) {
            labels[row] = labels[twin] = draw_chance(0.5);
            weights[row] = weights[twin] = draw_uniform();
            scores[row] = (double)row;
            scores[twin] = (double)twin;
        }
        cutline_data data = {.rows = ROWS, .labels = labels, .scores = scores, .weights = weights};
        CHECK(!WARNS(evaluate(data, cutline_default_options()), WORSE_THAN_CHANCE));
    }
}

Test(warnings, each_class_has_its_own)
{
    FOR_SEEDS (600) {
        cutline_data data =
            draw_batch(draw_recipe(seed % 2 ? CUTLINE_MULTICLASS : CUTLINE_MULTILABEL));
        const cutline_report *report = evaluate(data, cutline_default_options());
        for (size_t k = 0; k < data.classes; k++) {
            const cutline_class *entry = &report->classes[k];
            bool absent = entry->support == 0, uncalled = isnan(entry->metrics.precision);
            CHECK_EQUAL(WARNS(entry, UNUSED_CLASS), absent && uncalled);
            if (absent && uncalled)
                continue;
            CHECK_EQUAL(WARNS(entry, NO_POSITIVES), absent);
            CHECK_EQUAL(WARNS(entry, NONE_CALLED_POSITIVE), uncalled);
        }
    }
}

static const cutline_report *separated(double positives, double weight)
{
    cutline_options options = cutline_default_options();
    options.confidence = 0.95;
    return evaluate((cutline_data){.rows = 2,
                                   .labels = (cutline_label[]){0, 1},
                                   .scores = (double[]){0.2, 0.8},
                                   .counts = (double[]){50, positives},
                                   .weights = (double[]){weight, weight}},
                    options);
}

Test(warnings, intervals_from_few_cases_or_none_that_vary)
{
    CHECK(WARNS(separated(49, 1), FEW_CASES) && WARNS(separated(49, 100), FEW_CASES));
    CHECK(!WARNS(separated(50, 1), FEW_CASES) && !WARNS(separated(50, 0.01), FEW_CASES));
    CHECK(WARNS(separated(50, 1), ZERO_WIDTH_INTERVAL));
    CHECK(isnan(separated(50, 1)->intervals->auroc_delong.low));
}

static const cutline_report *with_first_row(double a, double b, double c)
{
    return evaluate((cutline_data){.task = CUTLINE_MULTICLASS,
                                   .rows = 2,
                                   .classes = 3,
                                   .labels = (cutline_label[]){0, 1},
                                   .scores = (double[]){a, b, c, 0.25, 0.5, 0.25}},
                    cutline_default_options());
}

Test(warnings, multiclass_losses_need_rows_that_nearly_sum_to_one)
{
    const cutline_report *rounded = with_first_row(0.3333, 0.3333, 0.3333);
    CHECK(!WARNS(rounded, NOT_NORMALISED));
    CHECK_NEAR(rounded->log_loss, -(log(0.3333) + log(0.5)) / 2);
    const cutline_report *loose = with_first_row(0.5, 0.5, 0.5);
    CHECK(WARNS(loose, NOT_NORMALISED) && isnan(loose->log_loss) && isnan(loose->brier));
}

Test(warnings, have_codes_and_messages)
{
    CHECK(strcmp(cutline_warning_code(CUTLINE_WARN_FEW_CASES), "few_cases") == 0);
    CHECK(strstr(cutline_warning_message(CUTLINE_WARN_FEW_CASES), "50 cases"));
    CHECK(!cutline_warning_code(CUTLINE_WARNING_COUNT));
    CHECK(!cutline_warning_message(CUTLINE_WARNING_COUNT));
}
