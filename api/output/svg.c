/* Chooses a plot or says why there is none, and draws those that lie in the unit square. */
#include "api/output/plot.h"
#include "api/output/writer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const pen GUIDE_PEN = {"currentColor", "4 4", 1, 0.5};
const pen CUT_PEN = {"#d55e00", nullptr, 2.5, 1};
static const pen tangent_pen = {"#d55e00", "7 3", 1.25, 1};
static const pen bar_pen = {"currentColor", nullptr, 0, 0.12};

void explain_threshold(canvas *plot, symbol look, const char *name, double threshold)
{
    figure rounded;
    snprintf(rounded.text, sizeof rounded.text, "%.4g", threshold);
    const char *about = strtod(rounded.text, nullptr) == threshold ? "" : "≈ ";
    canvas_explain(plot, look, &CUT_PEN, name, "threshold %s%s", about, rounded.text)->part =
        "threshold";
}

void explain_series(canvas *plot, const series_list *lines,
                    void (*describe)(legend_entry *entry, const series *line))
{
    for (const series *line = lines->items; line < lines->items + lines->count; line++)
        if (line->name)
            describe(canvas_explain(plot, SYMBOL_LINE, line->ink, line->name, "%s", ""), line);
    if (lines->faint > 0)
        canvas_explain(plot, SYMBOL_LINE, lines->items[0].ink, "Others", "%zu of %s drawn",
                       lines->faint, prose_amount((double)(lines->members - lines->named)).text);
}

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
            explain_threshold(plot, SYMBOL_DOT, "Recommended", cut->threshold);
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

static void draw_roc(canvas *plot, const evaluation *result, const series_list *lines)
{
    const cutline_recommendation *advice = lines->items[0].recommended;
    bool tangent = lines->alone && advice->found &&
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

static void draw_pr(canvas *plot, const evaluation *result, const series_list *lines)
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

static void draw_calibration(canvas *plot, const evaluation *result, const series_list *lines)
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

static const struct {
    const char *name, *title;
    void (*draw)(canvas *plot, const evaluation *result, const series_list *lines);
    const char *absent; /* why scores may give no such curve */
} curve_plots[] = {
    [PLOT_ROC] = {"roc", "ROC curve", draw_roc,
                  "A ROC curve needs both positive and negative rows. Try plot=confusion."},
    [PLOT_PR] = {"pr", "Precision–recall curve", draw_pr,
                 "A precision-recall curve needs a positive row. Try plot=confusion."},
    [PLOT_COST] = {"cost", "Cost by threshold", draw_cost,
                   "A cost curve needs a positive row. Try plot=confusion."},
    [PLOT_CALIBRATION] = {"calibration", "Calibration", draw_calibration,
                          "A calibration curve needs scores in [0, 1]. For logits, set transform."},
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

    bool brackets = lines->items[0].intervals &&
                    (plot == PLOT_ROC || (plot == PLOT_PR && result->options->metrics.bootstrap));
    if (brackets)
        snprintf(text + strlen(text), size - strlen(text), "; %g%% intervals",
                 100 * report->confidence);
}

static const char *why_no_curve(const evaluation *result, plot_kind plot)
{
    if (!result->reports->scored)
        return "This plot needs scores, and there are only predictions. Try plot=confusion.";
    if (result->options->metrics.max_points == 0)
        return "This plot needs curves, which max_points=0 leaves out.";
    if (!result->class_curves)
        return "This plot needs each class's curves. With so many classes, set max_points.";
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

const char *plot_draw(document *out, const evaluation *result, plot_kind plot)
{
    if (plot == PLOT_CONFUSION) {
        const char *reason = why_no_confusion(result);
        if (!reason)
            draw_confusion(out, result);
        return reason;
    }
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
    if (reason)
        return problem_set(&out->ctx->problem, PROBLEM_INVALID_OPTION, "%s", reason);
    return !out->failed;
}
