#include "api/output/plots/scores.h"

#include "api/output/plots/bins.h"
#include "api/output/plots/legend.h"

#include <math.h>
#include <stdio.h>

static const pen class_pens[SIDES] = {{"#e69f00", nullptr, 0, 0.55},
                                      {"#0072b2", nullptr, 0, 0.55},
                                      {"currentColor", nullptr, 0, 0.2}};
static const pen precision_pen = {"#0072b2", nullptr, 2, 1};
static const pen recall_pen = {"#009e73", nullptr, 2, 1};
static const pen alert_pen = {"currentColor", "2 2.5", 1.5, 1};
static const pen cut_pen = {"#d55e00", nullptr, 1.75, 1};
static const pen point_pen = {"currentColor", nullptr, 1, 0.4};
static const pen cases_pen = {"currentColor", nullptr, 0, 0.12};

/* ---- Thresholds, as upright lines ------------------------------------------------------------ */

static double recommended_threshold(const series *line)
{
    const cutline_recommendation *advice = line->recommended;
    return !advice->found                    ? NAN
           : isnan(advice->deploy_threshold) ? advice->point.threshold
                                             : advice->deploy_threshold;
}

static void explain_cuts(canvas *plot, const evaluation *result, const series *line)
{
    if (line->recommended->found)
        canvas_explain(plot, SYMBOL_LINE, &cut_pen, "Recommended", "threshold %s",
                       prose_threshold(line->recommended).text)
            ->part = "threshold";
    if (!isnan(result->settings.threshold))
        canvas_explain(plot, SYMBOL_LINE, &GUIDE_PEN, "In use", "threshold %s",
                       prose_exact(result->settings.threshold).text);
    for (size_t i = 0; i < line->point_count; i++) {
        const cutline_target_point *own = &line->points[i];
        legend_entry *entry = explain_point(plot, SYMBOL_LINE, &point_pen, line, i);
        if (own->found)
            snprintf(entry->value, sizeof entry->value, "threshold %s",
                     prose_cut(own->deploy_threshold, own->logit_threshold).text);
    }
}

static void mark_cuts(const canvas *plot, const evaluation *result, const series *line)
{
    for (size_t i = 0; i < line->point_count; i++) {
        const cutline_target_point *own = &line->points[i];
        const double x =
            isnan(own->deploy_threshold) ? own->point.threshold : own->deploy_threshold;
        if (!own->found)
            continue;
        canvas_upright(plot, "point", &point_pen, x);
        canvas_number(plot, i + 1, axis_share(&plot->x, x), 0.99 - 0.04 * (double)i);
    }
    if (!isnan(result->settings.threshold))
        canvas_upright(plot, "in-use", &GUIDE_PEN, result->settings.threshold);
    if (line->recommended->found)
        canvas_upright(plot, "cut", &cut_pen, recommended_threshold(line));
}

/* ---- The histogram --------------------------------------------------------------------------- */

/* A bar that had to be wider than the rest is lower by as much. */
static double height_of(const bar *own, size_t side, size_t even_bars)
{
    return own->mass[side] / ((own->to - own->from) * (double)even_bars);
}

/* A linear axis would flatten a rare class, and the errors of a model that is mostly sure. */
static axis axis_of_cases(const bar *bars, size_t count, size_t even_bars)
{
    const char *title = "Cases";
    double peak[SIDES] = {}, mean = 0, least = INFINITY;
    for (const bar *own = bars; own < bars + count; own++)
        for (size_t side = 0; side < SIDES; side++) {
            const double height = height_of(own, side, even_bars);
            if (fabs(height - own->mass[side]) > own->mass[side] / 50)
                title = "Cases, scaled to bars of even width";
            peak[side] = fmax(peak[side], height);
            mean += own->mass[side] / 2 / (double)even_bars;
            least = height > 0 ? fmin(least, height) : least;
        }
    const double most = fmax(fmax(peak[0], peak[1]), peak[UNLABELLED_SIDE]),
                 lower_peak = fmin(peak[0], peak[1]);
    if (lower_peak > 0 && (most > 8 * lower_peak || (most > 15 * mean && most > 50 * least)))
        return axis_logarithmic(title, fmax(least / 2, lower_peak / 1e6), most * 1.5);
    return axis_linear(title, 0, most * 1.05);
}

void draw_histogram(canvas *plot, const evaluation *result, const series_list *lines)
{
    const series *only = &lines->items[0];
    bar bars[MOST_BARS];
    size_t even_bars;
    plot->x = score_axis(result, "Score", &even_bars);
    const size_t count = join_bins(&only->curves.histogram, &plot->x, even_bars, bars);
    plot->y = axis_of_cases(bars, count, even_bars);
    canvas_explain(plot, SYMBOL_BAR, &class_pens[1], class_name(result, 1), "%s positive",
                   prose_amount(only->positives).text);
    canvas_explain(plot, SYMBOL_BAR, &class_pens[0], class_name(result, 0), "%s negative",
                   prose_amount(only->negatives).text);
    if (only->curves.histogram.unlabelled)
        canvas_explain(plot, SYMBOL_BAR, &class_pens[UNLABELLED_SIDE], "No label yet", "%s",
                       prose_amount(unlabelled_mass(&only->curves.histogram)).text);
    explain_cuts(plot, result, only);

    static const char *const nouns[SIDES] = {"negative", "positive", "unlabelled"};
    canvas_open(plot);
    for (size_t side = 0; side < SIDES; side++)
        for (const bar *own = bars; own < bars + count; own++) {
            const char *noun = nouns[side];
            char tooltip[160];
            if (own->mass[side] == 0)
                continue;
            snprintf(tooltip, sizeof tooltip, "%s %s from %.6g to %.6g",
                     prose_amount(own->mass[side]).text, noun, own->low, own->high);
            canvas_bar(plot, noun, &class_pens[side], own->from, own->to,
                       axis_share(&plot->y, height_of(own, side, even_bars)), tooltip);
        }
    mark_cuts(plot, result, only);
    canvas_close(plot);
}

/* ---- Rates against the threshold ------------------------------------------------------------- */

typedef enum rate_kind : uint8_t { PRECISION, RECALL, ALERT_RATE, RATE_KINDS } rate_kind;

/* `unlabelled` is the mass of such rows that the alert rate counts: all of it, or none. */
static double rate_at(const edge_walk *at, const series *line, double unlabelled, rate_kind kind)
{
    const double alerts = at->tp + at->fp;
    return kind == PRECISION ? at->tp / alerts
           : kind == RECALL  ? at->tp / line->positives
                             : (alerts + (unlabelled > 0 ? at->unlabelled : 0)) /
                                   (line->positives + line->negatives + unlabelled);
}

void draw_thresholds(canvas *plot, const evaluation *result, const series_list *lines)
{
    static const char *const names[] = {"Precision", "Recall", "Alert rate"};
    static const pen *const pens[] = {&precision_pen, &recall_pen, &alert_pen};
    const series *only = &lines->items[0];
    const cutline_point *cut = &only->recommended->point;
    const double at_cut[] = {cut->precision, cut->recall, cut->alert_rate};
    const double unlabelled =
        isnan(result->settings.prevalence) ? unlabelled_mass(&only->curves.histogram) : 0;
    plot->x = score_axis(result, "Threshold", &(size_t){});
    plot->y = axis_unit("Rate");
    for (rate_kind kind = 0; kind < RATE_KINDS; kind++)
        canvas_explain(plot, SYMBOL_LINE, pens[kind], names[kind],
                       only->recommended->found ? "%s if cut as recommended" : "%.0s",
                       prose_percent(at_cut[kind]).text);
    explain_cuts(plot, result, only);

    canvas_open(plot);
    for (rate_kind kind = 0; kind < RATE_KINDS; kind++) {
        trace path = trace_begin(plot, pens[kind]);
        for (edge_walk at = {.bins = &only->curves.histogram}; next_edge(&at);)
            if (!isnan(rate_at(&at, only, unlabelled, kind)) && axis_holds(&plot->x, at.threshold))
                trace_to(&path, at.threshold, rate_at(&at, only, unlabelled, kind));
        trace_end(&path);
    }
    mark_cuts(plot, result, only);
    canvas_close(plot);
}

/* ---- The decision curve ---------------------------------------------------------------------- */

/* The line breaks off where it leaves the frame, since a loss has no lower bound. */
static void draw_benefit(const canvas *plot, const pen *ink, const cutline_net_benefit *curve,
                         const double *benefit)
{
    const double *risk = curve->threshold, bottom = plot->y.low;
    trace path = {};
    for (size_t i = 0; i < curve->points; i++) {
        const bool inside = benefit[i] >= bottom, was_inside = path.plot;
        if (inside && !was_inside)
            path = trace_begin(plot, ink);
        if (i > 0 && inside != was_inside)
            trace_to(&path,
                     risk[i] + (risk[i - 1] - risk[i]) * (bottom - benefit[i]) /
                                   (benefit[i - 1] - benefit[i]),
                     bottom);
        if (inside)
            trace_to(&path, risk[i], benefit[i]);
        if (path.plot && (!inside || i + 1 == curve->points)) {
            trace_end(&path);
            path = (trace){};
        }
    }
}

/* A rare outcome's benefits are labelled per so many cases that the labels are short. */
static axis axis_of_benefits(double most)
{
    const double cases = most > 0.05 ? 1 : most > 5e-5 ? 1e3 : 1e6;
    const char *title = cases == 1     ? "Net hits per case"
                        : cases == 1e3 ? "Net hits per 1,000 cases"
                                       : "Net hits per million cases";
    axis scale = axis_linear(title, -cases * most / 5, cases * most * 1.05);
    scale.low /= cases;
    scale.high /= cases;
    for (size_t i = 0; i < scale.tick_count; i++)
        scale.ticks[i].value /= cases;
    return scale;
}

void draw_net_benefit(canvas *plot, const evaluation *result, const series_list *lines)
{
    /* The last line is that of all rows, or else of a model or a class. */
    const series *last = &lines->items[lines->count - 1];
    const cutline_net_benefit *whole = &last->curves.net_benefit;
    const bool binary = result->task == CUTLINE_BINARY;
    double most = 0, least_risk = 1;
    for (const series *line = lines->items; line <= last; line++) {
        const cutline_net_benefit *own = &line->curves.net_benefit;
        least_risk = fmin(least_risk, own->threshold[own->points - 1]);
        for (size_t i = 0; i < own->points; i++)
            most = fmax(most, fmax(own->net_benefit[i], own->treat_all[i]));
    }
    const x_scale asked = result->options->x_scale;
    const char *title = "Risk at which acting pays";
    most = most > 0 ? most : 0.01;
    plot->x = asked == X_SCALE_LOG || (asked == X_SCALE_AUTO && most < 0.02)
                  ? axis_logarithmic(title, least_risk, 1)
                  : axis_unit(title);
    plot->y = axis_of_benefits(most);
    explain_series(plot, lines, nullptr);
    if (binary)
        canvas_explain(plot, SYMBOL_LINE, &GUIDE_PEN, "Act on all", "%s", "");
    canvas_explain(plot, SYMBOL_LINE, &point_pen, "Act on none", "%s", "");
    if (lines->alone && last->recommended->found)
        canvas_explain(plot, SYMBOL_LINE, &cut_pen, "Recommended", "threshold %s",
                       prose_threshold(last->recommended).text)
            ->part = "threshold";

    canvas_open(plot);
    canvas_line(plot, "none", &point_pen, 0, 0);
    for (const series *line = lines->items; line <= last; line++)
        draw_benefit(plot, line->ink, &line->curves.net_benefit,
                     line->curves.net_benefit.net_benefit);
    if (binary)
        draw_benefit(plot, &GUIDE_PEN, whole, whole->treat_all);
    if (lines->alone && last->recommended->found)
        canvas_upright(plot, "cut", &cut_pen, recommended_threshold(last));
    canvas_close(plot);
}

/* ---- Calibration ----------------------------------------------------------------------------- */

static void describe_calibration(legend_entry *entry, const series *line)
{
    if (!isnan(line->ece))
        snprintf(entry->value, sizeof entry->value, "ECE %.2g", line->ece);
}

/* The curve strays from the diagonal by chance where cases are few, so show where they are. */
static void draw_cases(const canvas *plot, const cutline_histogram *bins, size_t even_bars)
{
    constexpr double TALLEST = 0.2;
    bar bars[MOST_BARS];
    const size_t count = join_bins(bins, &plot->x, even_bars, bars);
    double heights[MOST_BARS], most = 0;
    for (size_t i = 0; i < count; i++) {
        heights[i] = height_of(&bars[i], 0, even_bars) + height_of(&bars[i], 1, even_bars);
        most = fmax(most, heights[i]);
    }
    for (size_t i = 0; i < count; i++)
        canvas_bar(plot, "cases", &cases_pen, bars[i].from, bars[i].to, TALLEST * heights[i] / most,
                   nullptr);
}

void draw_calibration(canvas *plot, const evaluation *result, const series_list *lines)
{
    const cutline_histogram *bins = &lines->items[0].curves.histogram;
    const bool with_cases = lines->alone && bins->points > 0;
    size_t even_bars;
    plot->x = score_axis(result, "Score", &even_bars);
    if (plot->x.scale == AXIS_LINEAR) {
        plot->x = axis_unit("Score");
        even_bars = 50;
    } else if (plot->x.scale == AXIS_LOG) {
        plot->x = axis_logarithmic("Score", pow(10, plot->x.low), 1);
    }
    plot->y = plot->x;
    plot->y.title = "Share that is positive";
    explain_series(plot, lines, describe_calibration);
    canvas_explain(plot, SYMBOL_LINE, &GUIDE_PEN, "Perfect calibration", "%s", "");
    if (with_cases)
        canvas_explain(plot, SYMBOL_BAR, &cases_pen, "Where the cases lie", "%s", "");

    canvas_open(plot);
    if (with_cases)
        draw_cases(plot, bins, even_bars);
    canvas_diagonal(plot, "perfect", &GUIDE_PEN);
    for (const series *line = lines->items; line < lines->items + lines->count; line++) {
        const cutline_isotonic *steps = &line->curves.isotonic;
        trace path = trace_begin(plot, line->ink);
        for (size_t i = 0; i < steps->points; i++) {
            trace_to(&path, steps->first_score[i], steps->positive_rate[i]);
            trace_to(&path, steps->threshold[i], steps->positive_rate[i]);
        }
        trace_end(&path);
        if (steps->points == 1) /* which may have no length */
            canvas_marker(plot, "step", SYMBOL_DOT, line->ink, steps->threshold[0],
                          steps->positive_rate[0]);
    }
    canvas_close(plot);
}
