#include "api/report/requests/plotted.h"

#include "api/report/fields/schema.h"

#include <math.h>
#include <string.h>

#define PART CUTLINE_PART
#define REFUSE(...) problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, __VA_ARGS__)

static constexpr size_t MOST_POINTS_DRAWN = 1024;
static constexpr double USUAL_CONFIDENCE = 0.95;

/* With a line for each group or class, of which the lowest AUROCs are named. */
static constexpr cutline_parts LINES = PART(AREAS) | PART(GROUPS);
static constexpr cutline_parts AVERAGES = PART(MACRO_CURVES) | PART(MICRO_AREAS);

/* What a plot takes for a binary task, and for many classes. A histogram chooses the scale of the
 * scores, and has the cuts that a logarithmic axis of rates needs and thinning drops. */
static const struct {
    cutline_parts always, binary, many;
    bool scalable, marks_points;
} PLOTS[] = {
    [PLOT_ROC] = {LINES | PART(ROC_CURVE) | PART(INTERVALS), 0, AVERAGES, true, true},
    [PLOT_PR] = {LINES | PART(PR_CURVE) | PART(BOOTSTRAP), 0, AVERAGES, false, true},
    [PLOT_COST] = {LINES | PART(COST_THRESHOLDS) | PART(ROC_CURVE) | PART(PR_CURVE), 0,
                   PART(METRICS), .scalable = true},
    [PLOT_CONFUSION] = {.always = PART(METRICS)},
    [PLOT_CALIBRATION] = {LINES | PART(ISOTONIC_CURVE) | PART(CALIBRATION_CURVE),
                          PART(HISTOGRAM) | PART(LOSSES), .scalable = true},
    [PLOT_HISTOGRAM] = {.binary = PART(HISTOGRAM) | PART(POINTS), .scalable = true},
    [PLOT_THRESHOLDS] = {.binary = PART(HISTOGRAM) | PART(POINTS), .scalable = true},
    [PLOT_GAINS] = {LINES | PART(ROC_CURVE), 0, PART(METRICS), true, true},
    [PLOT_NET_BENEFIT] = {LINES | PART(NET_BENEFIT_CURVE), PART(RECOMMENDED), .scalable = true},
    [PLOT_GROUPS] = {.always = PART(GROUPS) | PART(INTERVALS)},
    [PLOT_SERIES] = {},
};

static cutline_parts parts_of(const evaluation *result, plot_kind plot)
{
    cutline_parts parts = PLOTS[plot].always;
    parts |= result->task == CUTLINE_BINARY ? PLOTS[plot].binary : PLOTS[plot].many | PART(CLASSES);
    if (result->options->x_scale == X_SCALE_LOG && (plot == PLOT_ROC || plot == PLOT_GAINS))
        parts |= PART(HISTOGRAM);
    if (PLOTS[plot].marks_points && result->settings.at_count > 0)
        parts |= PART(POINTS) | PART(BOOTSTRAP);
    return parts;
}

/* A report that may never be drawn goes without the curves that each class or group would add. */
static cutline_parts parts_of_all(const evaluation *result)
{
    cutline_parts parts = 0;
    for (plot_kind plot = 0; plot < PLOT_SERIES; plot++)
        parts |= parts_of(result, plot);
    const bool many = conditions_of(result) & (IF_GROUPS | IF_MANY_CLASSES);
    if (many && result->options->format != FORMAT_HTML)
        parts &= ~(PART(HISTOGRAM) | PART(NET_BENEFIT_CURVE));
    return parts;
}

static const char *without_prefix(const char *text, const char *prefix)
{
    return text + (strncmp(text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0);
}

bool plotted_number_of(context *ctx, const evaluation *result, plotted_number *found)
{
    const conditions holding = conditions_of(result);
    const name_list *named = &result->options->fields;
    const char *text = holding & IF_BINARY && holding & IF_SCORED ? "auroc" : "metrics.accuracy";
    if (result->options->format == FORMAT_SVG && named->count > 0)
        text = without_prefix(without_prefix(named->items[0], "models."), "groups.");
    if (!path_resolve(ctx, OPTION_FIELDS, schema_root(false), holding, text, &found->steps))
        return false;
    const path *steps = &found->steps;
    const field *last = steps->steps[steps->depth - 1];
    bool single = last->kind == FIELD_NUMBER && strcmp(steps->steps[0]->name, "group_summary") != 0;
    for (size_t i = 0; i < steps->depth; i++)
        single &= steps->steps[i]->kind != FIELD_LIST;
    const bool of_metrics = strcmp(steps->steps[0]->name, "metrics") == 0;
    found->interval = steps->depth == 1 || of_metrics ? last->name : "";
    return (single && (named->count <= 1 || result->options->format != FORMAT_SVG)) ||
           REFUSE("With `plot=groups`, `fields` names one number of a report, such as auprc or "
                  "metrics.recall.");
}

static bool prepare_groups(context *ctx, evaluation *result)
{
    cutline_options *settings = &result->settings;
    plotted_number number;
    if (!plotted_number_of(ctx, result, &number))
        return false;
    settings->parts |= path_parts(&number.steps, conditions_of(result), 0) | PART(BOOTSTRAP) |
                       (result->task == CUTLINE_BINARY ? 0 : PART(AVERAGE_INTERVALS));
    if (isnan(settings->confidence))
        settings->confidence = USUAL_CONFIDENCE;
    return true;
}

bool plotted_prepare(context *ctx, evaluation *result)
{
    const options *chosen = result->options;
    const bool scaled = options_has(chosen, OPTION_X_SCALE);
    const bool picture = chosen->format == FORMAT_SVG || chosen->format == FORMAT_HTML;
    const bool finest = chosen->x_scale == X_SCALE_LOG && !options_has(chosen, OPTION_MAX_POINTS);
    if (picture && (finest || result->settings.max_points > MOST_POINTS_DRAWN))
        result->settings.max_points = MOST_POINTS_DRAWN;
    if (chosen->format != FORMAT_SVG) {
        const bool drawn = picture || chosen->drawn_later;
        if (options_has(chosen, OPTION_PLOT))
            return REFUSE("`plot` applies only with `format=svg`. Add that, or leave `plot` out.");
        if (drawn && (!result->fields || result->fields->whole))
            result->settings.parts |= parts_of_all(result);
        return drawn || !scaled || REFUSE("`x_scale` needs `format=svg` or `format=html`.");
    }
    if (chosen->fields.count > 0 && chosen->plot != PLOT_GROUPS)
        return REFUSE("`fields` does not apply to `format=svg`. Choose the picture with `plot`.");
    if (scaled && !PLOTS[chosen->plot].scalable)
        return REFUSE("`x_scale` does not apply to this plot. Try `plot=roc`.");
    result->settings.parts = parts_of(result, chosen->plot);
    return chosen->plot != PLOT_GROUPS || prepare_groups(ctx, result);
}
