#include "api/output/plots/svg.h"

#include "api/output/plots/confusion.h"
#include "api/output/plots/cost.h"
#include "api/output/plots/curves.h"
#include "api/output/plots/groups.h"
#include "api/output/plots/scores.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *title;
    void (*draw)(canvas *plot, const evaluation *result, const series_list *lines);
    const char *absent;  /* why scores may give no such curve */
    cutline_parts extra; /* what it needs of the parts that are not computed by default */
} curve_plots[] = {
    [PLOT_ROC] = {"roc", "ROC curve", draw_roc,
                  "A ROC curve needs both positive and negative rows. Try `plot=confusion`.", 0},
    [PLOT_PR] = {"pr", "Precision–recall curve", draw_pr,
                 "A precision-recall curve needs a positive row. Try `plot=confusion`.", 0},
    [PLOT_COST] =
        {"cost", "Cost by threshold", draw_cost,
         "A cost curve needs a positive row, and a single cost ratio. Try `plot=confusion`.", 0},
    [PLOT_CALIBRATION] =
        {"calibration", "Calibration", draw_calibration,
         "A calibration curve needs scores in [0, 1]. For logits, set `transform`.",
         CUTLINE_PART(ISOTONIC_CURVE)},
    [PLOT_HISTOGRAM] = {"histogram", "Scores of each class", draw_histogram,
                        "A histogram needs a row that has weight.", CUTLINE_PART(HISTOGRAM)},
    [PLOT_THRESHOLDS] = {"thresholds", "Rates by threshold", draw_thresholds,
                         "This plot needs a row that has weight.", CUTLINE_PART(HISTOGRAM)},
    [PLOT_GAINS] = {"gains", "Gains curve", draw_gains,
                    "A gains curve needs both positive and negative rows. Try `plot=confusion`.",
                    0},
    [PLOT_NET_BENEFIT] = {"net_benefit", "Net benefit", draw_net_benefit,
                          "A decision curve needs scores in [0, 1]. For logits, set `transform`.",
                          CUTLINE_PART(NET_BENEFIT_CURVE)},
};

static void write_subtitle(heading *words, const evaluation *result, const series_list *lines,
                           plot_kind plot)
{
    const cutline_report *report = result->reports;
    char *text = words->subtitle;
    size_t size = sizeof words->subtitle;
    figure members = prose_amount((double)lines->members);
    if (lines->drawable > lines->named)
        snprintf(text, size, "%s %s; the %zu with the lowest AUROC are named", members.text,
                 lines->noun, lines->named);
    else if (lines->drawable < lines->members)
        snprintf(text, size, "Curves for %zu of %s %s", lines->drawable, members.text, lines->noun);
    else if (report->task == CUTLINE_BINARY)
        snprintf(text, size, "%s positive and %s negative cases",
                 prose_amount(report->positives).text, prose_amount(report->negatives).text);
    else
        snprintf(text, size, "%s rows; %s", prose_amount((double)report->rows).text,
                 lines->items[0].recommended ? "each class against the rest"
                                             : "the macro average of each group");

    const bool resampled = result->settings.bootstrap > 0;
    bool brackets =
        lines->items[0].intervals && (plot == PLOT_ROC || (plot == PLOT_PR && resampled) ||
                                      (plot == PLOT_GAINS && resampled && lines->items[0].points));
    if (brackets)
        snprintf(text + strlen(text), size - strlen(text), "; %g%% intervals",
                 100 * report->confidence);
}

static const char *why_no_curve(const evaluation *result, plot_kind plot)
{
    if (result->comparison && !table_is_scored(result->batch))
        return "This plot needs scores, and the models have only predictions.";
    if (result->comparison && result->task != CUTLINE_BINARY && plot != PLOT_ROC && plot != PLOT_PR)
        return "Models of many classes are drawn only with `plot=roc` or `plot=pr`. Evaluate one "
               "model to plot its classes.";
    if (!table_is_scored(result->batch))
        return "This plot needs scores, and there are only predictions. Try `plot=confusion`.";
    if (result->options->metrics.max_points == 0)
        return "This plot needs curves, which `max_points=0` leaves out.";
    if (!result->settings.class_curves)
        return "This plot needs each class's curves. With so many classes, set `max_points`.";
    if (curve_plots[plot].extra & ~result->settings.parts)
        return "This report was made without the plot's curve. Name that in `fields`, such as "
               "curves.histogram or classes.curves.net_benefit.";
    return curve_plots[plot].absent;
}

static const char *why_no_confusion(const evaluation *result)
{
    if (result->comparison)
        return "Each model has its own confusion matrix. Evaluate one model to plot it.";
    if (!result->reports->confusion)
        return "Multilabel data has no confusion matrix. The report gives each label's counts.";
    return nullptr;
}

static const char *why_not_one_classifier(const evaluation *result)
{
    if (!result->reports->scored)
        return nullptr;
    if (result->comparison)
        return "Each model has its own scores. Evaluate one model to plot them.";
    if (result->task != CUTLINE_BINARY)
        return "This plot is of a binary task. Evaluate one class's column of scores, with "
               "`positive` and `task=binary`.";
    return nullptr;
}

const char *plot_draw(document *out, const evaluation *result, plot_kind plot)
{
    if (plot == PLOT_SERIES)
        return "This plot needs a series. Set a step, such as `step=1d`.";
    if (plot == PLOT_CONFUSION) {
        const char *reason = why_no_confusion(result);
        if (!reason)
            draw_confusion(out, result);
        return reason;
    }
    if (plot == PLOT_GROUPS)
        return draw_groups(out, result);
    if ((plot == PLOT_HISTOGRAM || plot == PLOT_THRESHOLDS) && why_not_one_classifier(result))
        return why_not_one_classifier(result);
    series_list lines;
    series_choose(result, plot, &lines);
    if (lines.count == 0)
        return why_no_curve(result, plot);
    canvas sheet = {
        .out = out, .name = curve_plots[plot].name, .words.title = curve_plots[plot].title};
    write_subtitle(&sheet.words, result, &lines, plot);
    curve_plots[plot].draw(&sheet, result, &lines);
    return nullptr;
}

bool write_svg(document *out, const evaluation *result, plot_kind plot)
{
    const char *reason = plot_draw(out, result, plot);
    if (!reason)
        return !out->failed;
    problem *refusal = &out->ctx->problem;
    problem_set(refusal, PROBLEM_INVALID_OPTION, "%s", "");
    message_append_fixed(refusal->detail, &refusal->named, reason);
    return false;
}
