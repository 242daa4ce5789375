/* Bad data and bad options are refused, naming the field and the row. */
#include "support/draw.h"
#include "support/rows.h"

#include <string.h>

static cutline_data data;
static cutline_options options;

static void start(cutline_task task, const char *change)
{
    scenario("%s", change);
    data = draw_batch((recipe){.task = task, .rows = 40, .classes = 3});
    options = cutline_default_options();
}

static void check_refusal(cutline_status status, const char *field, size_t row)
{
    cutline_report *report = &(cutline_report){};
    cutline_error error = {};
    CHECK_EQUAL(cutline_evaluate(&data, &options, nullptr, &report, &error), status);
    CHECK(!report && error.message);
    if (field && (!error.field || strcmp(error.field, field) != 0))
        fail("blames %s, not %s", error.field ? error.field : "nothing", field);
    CHECK_EQUAL(error.row, row);
    CHECK_EQUAL(cutline_evaluate(&data, &options, nullptr, &report, nullptr), status);
}

/* Each makes one change to a good call. */
#define BAD_OPTION(task, field, ...)                                                               \
    (start(CUTLINE_##task, #field " = " #__VA_ARGS__), options.field = (__VA_ARGS__),              \
     check_refusal(CUTLINE_INVALID_OPTION, #field, CUTLINE_NO_ROW))
#define BAD_DATA(task, field, row, ...)                                                            \
    (start(CUTLINE_##task, #__VA_ARGS__), __VA_ARGS__,                                             \
     check_refusal(CUTLINE_INVALID_DATA, field, row))

Test(refusals, options_out_of_range)
{
    BAD_OPTION(BINARY, cost_ratio, 0);
    BAD_OPTION(BINARY, cost_ratio, -1);
    BAD_OPTION(BINARY, cost_ratio, INFINITY);
    BAD_OPTION(BINARY, cost_ratio, NAN);
    BAD_OPTION(BINARY, prevalence, 0);
    BAD_OPTION(BINARY, prevalence, 1);
    BAD_OPTION(BINARY, threshold, INFINITY);
    BAD_OPTION(BINARY, beta, -1);
    BAD_OPTION(BINARY, transform, (cutline_transform)3);
    BAD_OPTION(BINARY, objective, (cutline_objective)6);
    BAD_OPTION(BINARY, min_recall, 1.01);
    BAD_OPTION(BINARY, min_precision, -0.1);
    BAD_OPTION(BINARY, max_fpr, 2);
    BAD_OPTION(BINARY, max_alert_rate, 50);
    BAD_OPTION(BINARY, confidence, 95);
    BAD_OPTION(BINARY, confidence, 1);
    BAD_OPTION(BINARY, confidence, 0);
    BAD_OPTION(BINARY, max_points, 2);
    BAD_OPTION(BINARY, assurance, (options.min_recall = 0.5, 1));
    BAD_OPTION(MULTICLASS, top_k, 4);
}

Test(refusals, options_that_cannot_apply)
{
    BAD_OPTION(BINARY, top_k, 1);
    BAD_OPTION(BINARY, transform, CUTLINE_TRANSFORM_SOFTMAX);
    BAD_OPTION(BINARY, assurance, 0.9);
    BAD_OPTION(BINARY, assurance, (options.min_recall = 0.5, data.weights = data.scores, 0.9));
    BAD_OPTION(MULTICLASS, prevalence, 0.5);
    BAD_OPTION(MULTICLASS, threshold, 0.5);
    BAD_OPTION(MULTILABEL, prevalence, 0.5);
    BAD_OPTION(MULTILABEL, top_k, 1);
}

static void drop_scores()
{
    data.predictions = data.labels;
    data.scores = nullptr;
}

Test(refusals, options_that_need_scores)
{
    BAD_OPTION(BINARY, threshold, (drop_scores(), 0.5));
    BAD_OPTION(BINARY, min_recall, (drop_scores(), 0.5));
    BAD_OPTION(BINARY, objective, (drop_scores(), CUTLINE_OBJECTIVE_MCC));
    BAD_OPTION(BINARY, transform, (drop_scores(), CUTLINE_TRANSFORM_SIGMOID));
    BAD_OPTION(MULTICLASS, top_k, (drop_scores(), 2));
}

Test(refusals, lists_of_options)
{
    start(CUTLINE_MULTICLASS, "a cost ratio of 0");
    options.cost_ratios = (double[]){1, 0, 1};
    check_refusal(CUTLINE_INVALID_OPTION, nullptr, CUTLINE_NO_ROW);
    start(CUTLINE_BINARY, "cost ratios for binary data");
    options.cost_ratios = (double[]){1, 1};
    check_refusal(CUTLINE_INVALID_OPTION, nullptr, CUTLINE_NO_ROW);
    start(CUTLINE_MULTICLASS, "thresholds for multiclass data");
    options.thresholds = (double[]){0.5, 0.5, 0.5};
    check_refusal(CUTLINE_INVALID_OPTION, nullptr, CUTLINE_NO_ROW);
}

/* A column of ones, but for one value. */
static const double *numbers_with(size_t index, double value)
{
    double *column = scaled(nullptr, data.rows * score_width(&data), 1);
    column[index] = value;
    return column;
}

static const cutline_label *labels_with(size_t index, cutline_label value)
{
    cutline_label *column = scratch(data.rows * label_width(&data), sizeof *column);
    column[index] = value;
    return column;
}

Test(refusals, bad_values)
{
    BAD_DATA(BINARY, "scores", 7, data.scores = numbers_with(7, NAN));
    BAD_DATA(BINARY, "scores", 39, data.scores = numbers_with(39, -INFINITY));
    BAD_DATA(BINARY, "scores", 1, data.rows = 2, data.scores = nullptr,
             data.scores_f32 = (float[]){0, INFINITY});
    BAD_DATA(BINARY, "scores", 7, data.scores = numbers_with(7, INFINITY),
             options.transform = CUTLINE_TRANSFORM_SIGMOID);
    BAD_DATA(MULTICLASS, "scores", 2, data.scores = numbers_with(7, NAN));
    BAD_DATA(BINARY, "labels", 5, data.labels = labels_with(5, 2));
    BAD_DATA(MULTICLASS, "labels", 5, data.labels = labels_with(5, 3));
    BAD_DATA(MULTILABEL, "labels", 1, data.labels = labels_with(5, 2));
    BAD_DATA(BINARY, "predictions", 0, data.predictions = labels_with(0, 2));
    BAD_DATA(BINARY, "weights", 3, data.weights = numbers_with(3, -1));
    BAD_DATA(BINARY, "weights", 3, data.weights = numbers_with(3, NAN));
    BAD_DATA(BINARY, "weights", 3, data.weights = numbers_with(3, INFINITY));
    BAD_DATA(BINARY, "counts", 3, data.counts = numbers_with(3, 1.5));
    BAD_DATA(BINARY, "counts", 3, data.counts = numbers_with(3, -1));
    BAD_DATA(BINARY, "counts", 3, data.counts = numbers_with(3, NAN));
    BAD_DATA(BINARY, "counts", 3, data.counts = numbers_with(3, 0x1p52 - 0.5));
    BAD_DATA(BINARY, "counts", 3, data.counts = numbers_with(3, 0x1p53 + 2));
    BAD_DATA(BINARY, "groups", 1, data.rows = 2, data.groups = (uint32_t[]){0, 2},
             data.group_count = 2);
}

Test(refusals, bad_shapes)
{
    BAD_DATA(BINARY, nullptr, CUTLINE_NO_ROW, data.rows = 0);
    BAD_DATA(BINARY, nullptr, CUTLINE_NO_ROW, data.labels = nullptr);
    BAD_DATA(BINARY, nullptr, CUTLINE_NO_ROW, data.scores = nullptr);
    BAD_DATA(BINARY, nullptr, CUTLINE_NO_ROW, data.task = (cutline_task)3);
    BAD_DATA(BINARY, nullptr, CUTLINE_NO_ROW, data.weights = scaled(nullptr, data.rows, 0));
    BAD_DATA(BINARY, nullptr, CUTLINE_NO_ROW, data.weights = scaled(nullptr, data.rows, 1e308));
    BAD_DATA(BINARY, "counts", CUTLINE_NO_ROW, data.counts = scaled(nullptr, data.rows, 0x1p50));
    BAD_DATA(MULTICLASS, nullptr, CUTLINE_NO_ROW, data.classes = 0);
    BAD_DATA(MULTICLASS, nullptr, CUTLINE_NO_ROW, data.classes = CUTLINE_MAX_CLASSES + 1);
}

Test(refusals, the_first_bad_row_of_a_large_batch)
{
    data = draw_batch((recipe){.rows = 300000});
    options = cutline_default_options();
    double *scores = scaled(data.scores, data.rows, 1);
    scores[100001] = scores[299999] = NAN;
    data.scores = scores;
    check_refusal(CUTLINE_INVALID_DATA, "scores", 100001);
}

Test(refusals, comparisons)
{
    start(CUTLINE_BINARY, "comparisons");
    cutline_comparison *result;
    cutline_error error;
    const double *scores[] = {data.scores, data.scores, numbers_with(9, NAN)};
    CHECK(cutline_compare(&data, scores, 1, nullptr, nullptr, &result, nullptr) != CUTLINE_OK &&
          !result);
    CHECK_EQUAL(cutline_compare(&data, scores, 3, nullptr, nullptr, &result, &error),
                CUTLINE_INVALID_DATA);
    CHECK(!result && error.row == 9);
    data.task = CUTLINE_MULTICLASS;
    CHECK(cutline_compare(&data, scores, 2, nullptr, nullptr, &result, nullptr) != CUTLINE_OK &&
          !result);
}
