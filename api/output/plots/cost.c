#include "api/output/plots/cost.h"

#include "api/output/plots/legend.h"

#include <math.h>
#include <stdio.h>

typedef struct cut {
    double threshold, cost;
} cut;

/* The report has no cost curve, but each point of its hull, ROC curve and PR curve is a cut with
 * known errors. Each of the three is dense where the others are sparse, so a walk merges them. */
typedef struct walk {
    const series *line;
    double sign; /* -1 where lower scores are positive */
    size_t hull, roc, pr;
} walk;

/* Unlike fmin and fmax, these need no call. */
static double smaller(double a, double b)
{
    return a < b ? a : b;
}

static double larger(double a, double b)
{
    return a > b ? a : b;
}

/* Falls along a curve, whichever scores are positive. */
static double rank_at(const walk *at, const double *thresholds, size_t index, size_t points)
{
    return index < points ? at->sign * thresholds[index] : -INFINITY;
}

static double cost_of(const series *line, double fn, double fp)
{
    return line->false_alarm_cost * (line->recommended->cost_ratio * fn + fp);
}

/* From the fewest alerts to the most; false at the end. */
static bool walk_next(walk *at, cut *next)
{
    const series *line = at->line;
    const cutline_cost_table *hull = &line->curves.cost;
    const cutline_curve *roc = &line->curves.roc, *pr = &line->curves.pr;
    while (at->pr < pr->points && pr->y[at->pr] == 0) /* tells nothing of the false positives */
        at->pr++;
    double on_hull = rank_at(at, hull->threshold, at->hull, hull->points);
    double on_roc = rank_at(at, roc->threshold, at->roc, roc->points);
    double on_pr = rank_at(at, pr->threshold, at->pr, pr->points);
    double threshold = larger(on_hull, larger(on_roc, on_pr));
    if (threshold == -INFINITY)
        return false;

    double fn, fp;
    if (threshold == on_hull) {
        fn = hull->fn[at->hull];
        fp = hull->fp[at->hull];
    } else if (threshold == on_roc) {
        fn = line->positives * (1 - roc->y[at->roc]);
        fp = line->negatives * roc->x[at->roc];
    } else {
        fn = line->positives * (1 - pr->x[at->pr]);
        fp = (line->positives - fn) * (1 / pr->y[at->pr] - 1);
    }
    at->hull += threshold == on_hull;
    at->roc += threshold == on_roc;
    at->pr += threshold == on_pr;
    *next = (cut){at->sign * threshold, cost_of(line, fn, fp)};
    return true;
}

static walk walk_of(const series *line, const cutline_options *asked)
{
    return (walk){line, .sign = asked->direction == CUTLINE_LOWER ? -1 : 1};
}

static size_t cheapest_row(const series *line)
{
    const cutline_cost_table *hull = &line->curves.cost;
    size_t row = 0;
    while (row + 1 < hull->points && hull->min_cost_ratio[row + 1] < line->recommended->cost_ratio)
        row++;
    return row;
}

static figure cheapest_threshold(const series *line)
{
    const cutline_cost_table *hull = &line->curves.cost;
    const size_t row = cheapest_row(line);
    return prose_cut((hull->deploy_threshold ? hull->deploy_threshold : hull->threshold)[row],
                     hull->logit_threshold ? hull->logit_threshold[row] : NAN);
}

static cut cheapest(const series *line)
{
    const cutline_cost_table *hull = &line->curves.cost;
    const size_t row = cheapest_row(line);
    return (cut){hull->threshold[row], cost_of(line, hull->fn[row], hull->fp[row])};
}

/* Groups differ in size, so their costs compare only per case. */
static double unit_of(const series_list *lines, const series *line)
{
    return lines->grouped ? line->positives + line->negatives : 1;
}

/* On both, a linear scale would press the minimum against an edge under heavy skew. */
static axis threshold_axis(double low, double high, double lowest_best, x_scale asked)
{
    const bool squeezed = asked == X_SCALE_AUTO && lowest_best > low && high > 30 * lowest_best;
    if (low > 0 && (squeezed || asked == X_SCALE_LOG))
        return axis_logarithmic("Threshold", low / 1.1, high * 1.1);
    if (low >= 0 && high < 1.001 && high - low > 0.7)
        return axis_unit("Threshold");
    double margin = high / 40 - low / 40;
    return axis_linear("Threshold", low - margin, high + margin);
}

static axis cost_axis(double low, double high, bool per_case)
{
    if (low > 0 && high > 20 * low)
        return axis_logarithmic(per_case ? "Cost per case" : "Cost", low / 1.5, high * 1.2);
    return axis_linear(per_case ? "Cost per case" : "Cost", 0, high > 0 ? high * 1.05 : 1);
}

static void choose_axes(canvas *plot, const series_list *lines, const options *chosen)
{
    const cutline_options *asked = &chosen->metrics;
    cut low = {INFINITY, INFINITY}, high = {-INFINITY, 0}, next;
    double lowest_best = INFINITY;
    for (const series *line = lines->items; line < lines->items + lines->count; line++) {
        double unit = unit_of(lines, line);
        for (walk at = walk_of(line, asked); walk_next(&at, &next);) {
            double cost = next.cost / unit;
            low = (cut){smaller(low.threshold, next.threshold), smaller(low.cost, cost)};
            high = (cut){larger(high.threshold, next.threshold), larger(high.cost, cost)};
        }
        if (line->name && (!lines->grouped || line == &lines->items[lines->count - 1]))
            lowest_best = smaller(lowest_best, cheapest(line).threshold);
    }
    plot->x = threshold_axis(low.threshold, high.threshold, lowest_best, chosen->x_scale);
    plot->y = cost_axis(low.cost, high.cost, lines->grouped);
}

/* Between neighbouring scores the cost stands still; between thinned ones it is not known. */
static void draw_cost_curve(const canvas *plot, const series *line, double unit,
                            const cutline_options *asked)
{
    const cutline_curve *roc = &line->curves.roc, *pr = &line->curves.pr;
    const cutline_recommendation *advice = line->recommended;
    bool whole = roc->points == pr->points + 1 && roc->points < asked->max_points &&
                 roc->max_error == 0 && pr->max_error == 0;
    trace path = trace_begin(plot, line->ink);
    cut last = {NAN, NAN}, next;
    for (walk at = walk_of(line, asked); walk_next(&at, &next); last = next) {
        if (whole && !isnan(last.cost))
            trace_to(&path, next.threshold, last.cost / unit);
        else if (last.threshold == advice->point.threshold)
            trace_to(&path, advice->next_lower_score, last.cost / unit);
        trace_to(&path, next.threshold, next.cost / unit);
    }
    trace_end(&path);
}

static void describe_cost(legend_entry *entry, const series *line)
{
    snprintf(entry->value, sizeof entry->value, "least cost %s at ratio %.4g",
             prose_amount(cheapest(line).cost).text, line->recommended->cost_ratio);
}

static void describe_cost_per_case(legend_entry *entry, const series *line)
{
    snprintf(entry->value, sizeof entry->value, "least cost %.3g at ratio %.4g",
             cheapest(line).cost / (line->positives + line->negatives),
             line->recommended->cost_ratio);
}

void draw_cost(canvas *plot, const evaluation *result, const series_list *lines)
{
    const series *only = lines->alone ? &lines->items[0] : nullptr;
    /* Constraints and other objectives move the recommendation away from the minimum. */
    const cutline_point *dearer = nullptr;
    if (only && only->recommended->found &&
        only->recommended->point.cost > cheapest(only).cost * (1 + 1e-9))
        dearer = &only->recommended->point;

    choose_axes(plot, lines, result->options);
    explain_series(plot, lines, lines->grouped ? describe_cost_per_case : describe_cost);
    if (only)
        explain_threshold(plot, SYMBOL_DOT, "Minimum",
                          dearer || !only->recommended->found ? cheapest_threshold(only)
                                                              : prose_threshold(only->recommended));
    if (dearer)
        explain_threshold(plot, SYMBOL_RING, "Recommended", prose_threshold(only->recommended));

    canvas_open(plot);
    for (const series *line = lines->items; line < lines->items + lines->count; line++)
        draw_cost_curve(plot, line, unit_of(lines, line), &result->options->metrics);
    for (const series *line = lines->items; line < lines->items + lines->count; line++) {
        cut best = cheapest(line);
        if (line->name)
            canvas_marker(plot, "minimum", SYMBOL_DOT, only ? &CUT_PEN : line->ink, best.threshold,
                          best.cost / unit_of(lines, line));
    }
    if (dearer)
        canvas_marker(plot, "cut", SYMBOL_RING, &CUT_PEN, dearer->threshold, dearer->cost);
    canvas_close(plot);
}
