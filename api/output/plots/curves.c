#include "api/output/plots/curves.h"

#include "api/output/plots/bins.h"
#include "api/output/plots/legend.h"
#include "api/output/plots/marks.h"

#include <math.h>
#include <stdio.h>

static const pen tangent_pen = {"#d55e00", "7 3", 1.25, 1};
static const pen perfect_pen = {"currentColor", "1 3", 1.25, 0.6};
static constexpr double LEAST_POWER = -9;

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

static void describe_gains(legend_entry *entry, const series *line)
{
    snprintf(entry->value, sizeof entry->value, "prevalence %.3g",
             line->positives / (line->positives + line->negatives));
}

/* Goes along a ROC curve, with x as the rate that is plotted. Thinning drops the detail that a
 * logarithmic axis shows, so there the cuts of the histogram are merged in. */
typedef struct walk {
    const series *line;
    double share; /* of the positives in x: 0 for FPR, and the prevalence for the alert rate */
    size_t index;
    edge_walk edge;
    bool edges_left;
    double x, y;
} walk;

static walk walk_along(const series *line, const plotted_rate *across, bool finely)
{
    walk at = {line, across == &FPR ? 0 : line->positives / (line->positives + line->negatives),
               .edge = {.bins = &line->curves.histogram}};
    at.edges_left = finely && line->curves.roc.max_error > 0 && next_edge(&at.edge);
    return at;
}

static bool walk_on(walk *at)
{
    const cutline_curve *roc = &at->line->curves.roc;
    if (at->index == roc->points)
        return false;
    double fpr = roc->x[at->index], recall = roc->y[at->index];
    const double edge_fpr = at->edge.fp / at->line->negatives,
                 edge_recall = at->edge.tp / at->line->positives;
    if (at->edges_left && edge_fpr + edge_recall < fpr + recall) {
        fpr = edge_fpr;
        recall = edge_recall;
        at->edges_left = next_edge(&at->edge);
    } else {
        at->index++;
    }
    at->x = at->share * recall + (1 - at->share) * fpr;
    at->y = recall;
    return true;
}

/* A logarithmic one starts at the power of ten below one row's share, or any less rate. */
static axis axis_of_rates(const char *title, const evaluation *result, const series_list *lines,
                          const plotted_rate *across)
{
    if (result->options->x_scale != X_SCALE_LOG)
        return axis_unit(title);
    double least = fmin(0.1, 1 / (double)result->reports->rows);
    for (const series *line = lines->items; line < lines->items + lines->count; line++)
        for (walk at = walk_along(line, across, true); walk_on(&at);)
            least = at.x > 0 ? fmin(least, at.x) : least;
    return axis_logarithmic(title, pow(10, fmax(ceil(log10(least)) - 1, LEAST_POWER)), 1);
}

static void draw_recalls(const canvas *plot, const series_list *lines, const plotted_rate *across)
{
    for (const series *line = lines->items; line < lines->items + lines->count; line++) {
        trace path = trace_begin(plot, line->ink);
        walk at = walk_along(line, across, plot->x.scale == AXIS_LOG);
        for (walk before = at; walk_on(&at); before = at)
            trace_straight(&path, before.x, before.y, at.x, at.y);
        trace_end(&path);
    }
}

/* From the origin to a recall of 1 at `reach`. */
static void draw_guide(const canvas *plot, const pen *ink, double reach)
{
    trace path = trace_begin(plot, ink);
    trace_to(&path, 0, 0);
    trace_straight(&path, 0, 0, reach, 1);
    trace_end(&path);
}

static void draw_chance(const canvas *plot)
{
    if (plot->x.scale == AXIS_LINEAR)
        canvas_diagonal(plot, "chance", &GUIDE_PEN);
    else
        draw_guide(plot, &GUIDE_PEN, 1);
}

void draw_roc(canvas *plot, const evaluation *result, const series_list *lines)
{
    const cutline_recommendation *advice = lines->items[0].recommended;
    plot->x = axis_of_rates("False positive rate", result, lines, &FPR);
    plot->y = axis_unit("True positive rate (recall)");
    bool tangent = lines->alone && advice->found && !isnan(advice->cost_ratio) &&
                   result->options->metrics.objective == CUTLINE_OBJECTIVE_COST &&
                   plot->x.scale == AXIS_LINEAR;
    explain_series(plot, lines, describe_roc);
    explain_marks(plot, lines, &FPR, &RECALL);
    if (tangent)
        canvas_explain(plot, SYMBOL_LINE, &tangent_pen, "Equal cost", "cost ratio %.4g, slope %.4g",
                       advice->cost_ratio, advice->slope)
            ->part = "slope";
    canvas_explain(plot, SYMBOL_LINE, &GUIDE_PEN, "Chance", "%s", "");

    canvas_open(plot);
    draw_recalls(plot, lines, &FPR);
    draw_chance(plot);
    if (tangent)
        canvas_tangent(plot, &tangent_pen, advice->point.fpr, advice->point.recall, advice->slope);
    draw_marks(plot, lines, &FPR, &RECALL);
    canvas_close(plot);
}

/* The alert rate is a mean of recall and FPR, so this is the ROC curve, sheared. */
void draw_gains(canvas *plot, const evaluation *result, const series_list *lines)
{
    const bool one_prevalence = result->task == CUTLINE_BINARY && !lines->grouped;
    plot->x = axis_of_rates("Alert rate", result, lines, &ALERT_RATE);
    plot->y = axis_unit("Recall");
    explain_series(plot, lines, one_prevalence ? nullptr : describe_gains);
    explain_marks(plot, lines, &ALERT_RATE, &RECALL);
    if (one_prevalence)
        describe_gains(canvas_explain(plot, SYMBOL_LINE, &perfect_pen, "Perfect", "%s", ""),
                       &lines->items[0]);
    canvas_explain(plot, SYMBOL_LINE, &GUIDE_PEN, "Chance", "%s", "");

    canvas_open(plot);
    draw_recalls(plot, lines, &ALERT_RATE);
    if (one_prevalence)
        draw_guide(plot, &perfect_pen, result->reports->prevalence);
    draw_chance(plot);
    draw_marks(plot, lines, &ALERT_RATE, &RECALL);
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
    explain_marks(plot, lines, &RECALL, &PRECISION);
    if (baseline)
        canvas_explain(plot, SYMBOL_LINE, &GUIDE_PEN, "Chance", "prevalence %.3g",
                       report->prevalence);

    canvas_open(plot);
    if (baseline)
        canvas_line(plot, "chance", &GUIDE_PEN, report->prevalence, report->prevalence);
    for (const series *line = lines->items; line < lines->items + lines->count; line++)
        draw_pr_curve(plot, line);
    draw_marks(plot, lines, &RECALL, &PRECISION);
    canvas_close(plot);
}
