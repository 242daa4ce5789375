#include "api/output/plots/curves.h"

#include "api/output/plots/legend.h"

#include <math.h>
#include <stdio.h>

static const pen tangent_pen = {"#d55e00", "7 3", 1.25, 1};
static const pen bar_pen = {"currentColor", nullptr, 0, 0.12};

static void describe_area(legend_entry *entry, const char *name, double area,
                          const cutline_interval *interval)
{
    if (interval && !isnan(interval->low))
        snprintf(entry->value, sizeof entry->value, "%s %.3f (%.3f–%.3f)", name, area,
                 interval->low, interval->high);
    else if (!isnan(area))
        snprintf(entry->value, sizeof entry->value, "%s %.3f", name, area);
}

static void describe_roc(legend_entry *entry, const series *line)
{
    describe_area(entry, "AUROC", line->auroc, line->intervals ? &line->intervals->auroc : nullptr);
}

static void describe_pr(legend_entry *entry, const series *line)
{
    describe_area(entry, "AUPRC", line->auprc, line->intervals ? &line->intervals->auprc : nullptr);
}

static void describe_calibration(legend_entry *entry, const series *line)
{
    if (!isnan(line->ece))
        snprintf(entry->value, sizeof entry->value, "ECE %.2g", line->ece);
}

/* The point to mark on a line, or NULL. */
static const cutline_point *recommended_point(const series *line)
{
    return line->name && line->recommended && line->recommended->found ? &line->recommended->point
                                                                       : nullptr;
}

static void explain_recommended(canvas *plot, const series_list *lines)
{
    static const pen any_line = {"currentColor", nullptr, 1.5, 1};
    for (const series *line = lines->items; line < lines->items + lines->count; line++) {
        const cutline_point *cut = recommended_point(line);
        if (!cut)
            continue;
        if (lines->alone)
            explain_threshold(plot, SYMBOL_DOT, "Recommended", prose_threshold(line->recommended));
        else
            canvas_explain(plot, SYMBOL_DOT, &any_line, "Recommended thresholds", "%s", "");
        return;
    }
}

static void mark_recommended(const canvas *plot, const series_list *lines, plot_kind kind)
{
    for (const series *line = lines->items; line < lines->items + lines->count; line++) {
        const cutline_point *cut = recommended_point(line);
        if (!cut)
            continue;
        canvas_marker(plot, "cut", SYMBOL_DOT, lines->alone ? &CUT_PEN : line->ink,
                      kind == PLOT_ROC ? cut->fpr : cut->recall,
                      kind == PLOT_ROC ? cut->recall : cut->precision);
    }
}

static void draw_polyline(const canvas *plot, const pen *ink, const double *x, const double *y,
                          size_t points)
{
    trace path = trace_begin(plot, ink);
    for (size_t i = 0; i < points; i++)
        trace_to(&path, x[i], y[i]);
    trace_end(&path);
}

void draw_roc(canvas *plot, const evaluation *result, const series_list *lines)
{
    const cutline_recommendation *advice = lines->items[0].recommended;
    bool tangent = lines->alone && advice->found && !isnan(advice->cost_ratio) &&
                   result->options->metrics.objective == CUTLINE_OBJECTIVE_COST;
    plot->x = axis_unit("False positive rate");
    plot->y = axis_unit("True positive rate (recall)");
    explain_series(plot, lines, describe_roc);
    explain_recommended(plot, lines);
    if (tangent)
        canvas_explain(plot, SYMBOL_LINE, &tangent_pen, "Equal cost", "cost ratio %.4g, slope %.4g",
                       advice->cost_ratio, advice->slope)
            ->part = "slope";
    canvas_explain(plot, SYMBOL_LINE, &GUIDE_PEN, "Chance", "%s", "");

    canvas_open(plot);
    canvas_line(plot, "chance", &GUIDE_PEN, 0, 1);
    for (const series *line = lines->items; line < lines->items + lines->count; line++)
        draw_polyline(plot, line->ink, line->curves.roc.x, line->curves.roc.y,
                      line->curves.roc.points);
    if (tangent)
        canvas_tangent(plot, &tangent_pen, advice->point.fpr, advice->point.recall, advice->slope);
    mark_recommended(plot, lines, PLOT_ROC);
    canvas_close(plot);
}

/* A whole curve is drawn as the steps whose area is the average precision: a straight line between
 * two far points would promise a precision that no threshold gives. A thinned curve keeps its
 * error bound only along straight lines. */
static void draw_pr_curve(const canvas *plot, const series *line)
{
    const cutline_curve *curve = &line->curves.pr;
    bool steps = curve->threshold && curve->max_error == 0;
    trace path = trace_begin(plot, line->ink);
    for (size_t i = 0; i < curve->points; i++) {
        if (steps || i == 0)
            trace_to(&path, i > 0 ? curve->x[i - 1] : 0, curve->y[i]);
        trace_to(&path, curve->x[i], curve->y[i]);
    }
    trace_end(&path);
}

void draw_pr(canvas *plot, const evaluation *result, const series_list *lines)
{
    const cutline_report *report = result->reports;
    bool baseline = report->task == CUTLINE_BINARY;
    plot->x = axis_unit("Recall");
    plot->y = axis_unit("Precision");
    explain_series(plot, lines, describe_pr);
    explain_recommended(plot, lines);
    if (baseline)
        canvas_explain(plot, SYMBOL_LINE, &GUIDE_PEN, "Chance", "prevalence %.3g",
                       report->prevalence);

    canvas_open(plot);
    if (baseline)
        canvas_line(plot, "chance", &GUIDE_PEN, report->prevalence, report->prevalence);
    for (const series *line = lines->items; line < lines->items + lines->count; line++)
        draw_pr_curve(plot, line);
    mark_recommended(plot, lines, PLOT_PR);
    canvas_close(plot);
}

/* A bin with few cases strays far from the diagonal by chance, so show how full each one is. */
static void draw_bin_shares(const canvas *plot, const series *line)
{
    const cutline_calibration *bins = &line->curves.calibration;
    for (size_t i = 0; i < bins->points; i++) {
        double end = fmax(ceil(bins->mean_score[i] * CUTLINE_CALIBRATION_BINS - 1e-9), 1);
        canvas_bar(plot, &bar_pen, (end - 1) / CUTLINE_CALIBRATION_BINS,
                   end / CUTLINE_CALIBRATION_BINS,
                   bins->support[i] / (line->positives + line->negatives));
    }
}

void draw_calibration(canvas *plot, const evaluation *result, const series_list *lines)
{
    (void)result;
    plot->x = axis_unit("Mean score in the bin");
    plot->y = axis_unit("Share that is positive");
    explain_series(plot, lines, describe_calibration);
    canvas_explain(plot, SYMBOL_LINE, &GUIDE_PEN, "Perfect calibration", "%s", "");
    if (lines->alone)
        canvas_explain(plot, SYMBOL_BAR, &bar_pen, "Share of all cases in the bin", "%s", "");

    canvas_open(plot);
    if (lines->alone)
        draw_bin_shares(plot, &lines->items[0]);
    canvas_line(plot, "perfect", &GUIDE_PEN, 0, 1);
    for (const series *line = lines->items; line < lines->items + lines->count; line++) {
        const cutline_calibration *bins = &line->curves.calibration;
        draw_polyline(plot, line->ink, bins->mean_score, bins->positive_rate, bins->points);
        for (size_t i = 0; line->name && i < bins->points; i++)
            canvas_marker(plot, "bin", SYMBOL_DOT, line->ink, bins->mean_score[i],
                          bins->positive_rate[i]);
    }
    canvas_close(plot);
}
