/* A C11 program that uses every name in docs/library.md of release 0.1.0, as that page says to.
   It must go on compiling and passing unchanged. */
#include <cutline/cutline.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require(condition, __LINE__, #condition)

static const cutline_label labels[] = {0, 0, 1, 1};
static const double scores[] = {0.1, 0.4, 0.35, 0.8};

static void require(bool holds, int line, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "line %d: %s\n", line, condition);
        exit(EXIT_FAILURE);
    }
}

static cutline_report *evaluated(cutline_data data, cutline_options options)
{
    cutline_report *report;
    cutline_error error;
    REQUIRE(cutline_evaluate(&data, &options, NULL, &report, &error) == CUTLINE_OK);
    return report;
}

static void one_call(void)
{
    cutline_data data = {.rows = 4, .labels = labels, .scores = scores};
    cutline_options options = cutline_default_options();
    options.cost_ratio = 10;
    options.max_points = 0;
    cutline_report *report = evaluated(data, options);
    REQUIRE(report->auroc == 0.75);
    REQUIRE(report->recommended.found && report->recommended.point.threshold == 0.35);
    REQUIRE(!report->intervals);
    cutline_report_free(report);
}

static void optional_columns(void)
{
    cutline_data data = {.task = CUTLINE_BINARY, .rows = 4, .labels = labels};
    data.scores_f32 = (const float[]){0.1F, 0.4F, 0.35F, 0.8F};
    data.weights = (const double[]){1, 3, 1, 1};
    data.counts = (const double[]){1, 1, 1, 3};
    data.groups = (const uint32_t[]){0, 1, 0, 1};
    data.group_count = 2;
    cutline_report *report = evaluated(data, cutline_default_options());
    REQUIRE(report->auroc == 13.0 / 16); /* the one pair out of order weighs 3 of 4 × 4 */
    cutline_report_free(report);
}

static void several_classes(void)
{
    cutline_options options = cutline_default_options();
    options.class_curves = false;
    cutline_data data = {.task = CUTLINE_MULTICLASS, .rows = 4, .classes = 2};
    data.labels = data.predictions = labels;
    cutline_report *report = evaluated(data, options);
    REQUIRE(report->confusion && !report->at_recommended && isnan(report->auroc));
    cutline_report_free(report);

    data = (cutline_data){.task = CUTLINE_MULTILABEL, .rows = 2, .classes = 2};
    data.labels = labels;
    data.scores = scores;
    cutline_report_free(evaluated(data, options));
}

static void warnings(void)
{
    cutline_data negatives = {.rows = 2, .labels = labels, .scores = scores};
    cutline_report *report = evaluated(negatives, cutline_default_options());
    int count = 0;
    for (cutline_warning w = 0; w < CUTLINE_WARNING_COUNT; w++)
        if (report->warnings >> w & 1)
            count += *cutline_warning_code(w) && *cutline_warning_message(w);
    REQUIRE(count > 0 && isnan(report->auroc));
    cutline_report_free(report);
}

static void comparing_models(void)
{
    cutline_data data = {.rows = 4, .labels = labels, .scores = scores};
    cutline_options options = cutline_default_options();
    const double *models[] = {(const double[]){0.1, 0.2, 0.3, 0.4}, scores};
    cutline_comparison *comparison;
    cutline_error error;
    REQUIRE(cutline_compare(&data, models, 2, &options, NULL, &comparison, &error) == CUTLINE_OK);
    const cutline_pair *pair = &comparison->pairs[0];
    REQUIRE(pair->auroc_difference == 0.25 && pair->p_value > 0.05);
    REQUIRE(comparison->models[1].auroc == 0.75);
    cutline_comparison_free(comparison);
}

static void errors(void)
{
    cutline_options options = cutline_default_options();
    cutline_data data = {.rows = 4, .labels = labels, .scores = scores, .group_count = 1};
    data.groups = (const uint32_t[]){0, 0, 1, 0};
    cutline_report *report;
    cutline_error error;
    REQUIRE(cutline_evaluate(&data, &options, NULL, &report, &error) == CUTLINE_INVALID_DATA);
    REQUIRE(!report && strcmp(error.field, "groups") == 0 && error.row == 2 && error.message);

    options.cost_ratio = -1;
    REQUIRE(cutline_check_options(&options, &error) == CUTLINE_INVALID_OPTION);
    REQUIRE(strcmp(error.field, "cost_ratio") == 0 && error.row == CUTLINE_NO_ROW);
}

static void parallel_for(void *context, size_t count, void (*task)(void *, size_t), void *argument)
{
    (void)context;
    for (size_t i = 0; i < count; i++)
        task(argument, i);
}

static void *refuse_memory(void *context, void *block, size_t size)
{
    (void)context, (void)block, (void)size;
    return NULL;
}

static bool always(void *context)
{
    (void)context;
    return true;
}

static cutline_status status_under(cutline_runtime runtime)
{
    cutline_data data = {.rows = 4, .labels = labels, .scores = scores};
    cutline_options options = cutline_default_options();
    cutline_report *report;
    cutline_error error;
    cutline_status status = cutline_evaluate(&data, &options, &runtime, &report, &error);
    cutline_report_free(report);
    return status;
}

static void runtimes(void)
{
    REQUIRE(status_under((cutline_runtime){.parallel_for = parallel_for, .instructions = 0}) ==
            CUTLINE_OK);
    REQUIRE(status_under((cutline_runtime){.reallocate = refuse_memory}) == CUTLINE_OUT_OF_MEMORY);
    REQUIRE(status_under((cutline_runtime){.context = NULL, .cancelled = always}) ==
            CUTLINE_CANCELLED);
}

int main(void)
{
    one_call();
    optional_columns();
    several_classes();
    warnings();
    comparing_models();
    errors();
    runtimes();
    return EXIT_SUCCESS;
}
