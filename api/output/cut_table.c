#include "api/output/cut_table.h"

#include "api/options/costs.h"
#include "api/output/markup.h"

#include <float.h>
#include <math.h>
#include <stdcountof.h>

/* Sums of the same weights in another order differ by less than this share. */
static constexpr double ROUNDING = 1e-12;

typedef struct cut_list {
    document *out;
    const cutline_cost_table *hull; /* NULL unless it gives the recommendation at every ratio */
    size_t count;
} cut_list;

static double rounded(double value, int digits)
{
    const double scale = pow(10, digits - 1 - floor(log10(value)));
    if (!isnormal(scale))
        return value;
    return scale < 1 ? round(value * scale) * round(1 / scale) : round(value * scale) / scale;
}

/* A short ratio at which this corner of the hull is the cheapest cut. */
static double ratio_inside(const cutline_cost_table *hull, size_t corner)
{
    const double low = hull->min_cost_ratio[corner];
    const double high = corner + 1 < hull->points ? hull->min_cost_ratio[corner + 1] : INFINITY;
    if (low < 1 && high >= 1)
        return 1;
    const double middle = low == 0 ? high / 2 : isinf(high) ? 2 * low : sqrt(low) * sqrt(high);
    for (int digits = 2; digits < DBL_DIG; digits++) {
        const double ratio = rounded(middle, digits);
        if (ratio > low && ratio <= high)
            return ratio;
    }
    return middle;
}

/* No ratio makes a cut between two corners the cheapest. It comes nearest where they break even. */
static double ratio_implied(const cutline_cost_table *hull, double fp, double fn)
{
    for (size_t i = 0; i < hull->points; i++) {
        if (hull->fp[i] < fp * (1 - ROUNDING) || hull->fn[i] > fn * (1 + ROUNDING))
            continue;
        const bool same = hull->fp[i] <= fp * (1 + ROUNDING) && hull->fn[i] >= fn * (1 - ROUNDING);
        return same || hull->min_cost_ratio[i] == 0 ? ratio_inside(hull, i)
                                                    : rounded(hull->min_cost_ratio[i], 3);
    }
    return ratio_inside(hull, hull->points - 1);
}

/* Six digits place a mark and give a percentage. Less than all is never rounded up to it. */
static double share(double part, double rest)
{
    return rest > 0 ? fmin(rounded(part / (part + rest), 6), 0.999999) : part > 0 ? 1 : NAN;
}

static void open_list(cut_list *list, const char *name)
{
    markup(list->out, " data-%s=\"[", name);
    list->count = 0;
}

static void add_row(cut_list *list, const double *values, size_t count)
{
    markup(list->out, list->count++ ? ",[" : "[");
    for (size_t i = 0; i < count; i++) {
        document_text(list->out, i ? "," : "");
        document_number(list->out, values[i]);
    }
    markup(list->out, "]");
}

static void close_list(cut_list *list)
{
    markup(list->out, "]\"");
}

static const char row_fields[] =
    "threshold logit tp fp fn tn cost recall precision fpr alert_rate cost_ratio";

static void add_cut(cut_list *list, double threshold, double logit, const cutline_point *cut)
{
    const double row[] = {threshold,
                          logit,
                          cut->tp,
                          cut->fp,
                          cut->fn,
                          cut->tn,
                          cut->cost,
                          share(cut->tp, cut->fn),
                          share(cut->tp, cut->fp),
                          share(cut->fp, cut->tn),
                          share(cut->tp + cut->fp, cut->fn + cut->tn),
                          list->hull ? ratio_implied(list->hull, cut->fp, cut->fn) : NAN};
    add_row(list, row, countof(row));
}

static void write_edges(cut_list *list, const cutline_histogram *bins)
{
    open_list(list, "edges");
    cutline_point cut = {.cost = NAN};
    for (size_t i = 0; i < bins->points; i++) {
        cut.tp += bins->positives[i];
        cut.fp += bins->negatives[i];
        cut.fn = cut.tn = 0; /* summed anew, since a difference would lose light rows */
        for (size_t below = i + 1; below < bins->points; below++) {
            cut.fn += bins->positives[below];
            cut.tn += bins->negatives[below];
        }
        add_cut(list, bins->threshold[i], NAN, &cut);
    }
    close_list(list);
}

static void write_corners(cut_list *list, const cutline_report *report)
{
    const cutline_cost_table *hull = list->hull;
    markup(list->out, " data-min-cost-ratio=\"[");
    document_numbers(list->out, hull->min_cost_ratio, hull->points);
    markup(list->out, "]\"");
    open_list(list, "corners");
    for (size_t i = 0; i < hull->points; i++) {
        const cutline_point cut = {.tp = fmax(report->positives - hull->fn[i], 0),
                                   .fp = hull->fp[i],
                                   .fn = hull->fn[i],
                                   .tn = fmax(report->negatives - hull->fp[i], 0),
                                   .cost = NAN};
        add_cut(list, hull->deploy_threshold[i],
                hull->logit_threshold ? hull->logit_threshold[i] : NAN, &cut);
    }
    close_list(list);
}

static void write_points(cut_list *list, const evaluation *result)
{
    const cutline_report *report = result->reports;
    const cutline_recommendation *advice = &report->recommended;
    open_list(list, "recommended");
    add_cut(list, advice->deploy_threshold, advice->logit_threshold, &advice->point);
    close_list(list);

    open_list(list, "current");
    if (!has_fitted_threshold(report))
        add_cut(list, report->metrics.threshold, NAN, &report->metrics);
    close_list(list);

    open_list(list, "points");
    for (size_t i = 0; report->points && i < result->settings.at_count; i++) {
        const cutline_target_point *asked = &report->points[i];
        if (asked->found && asked->target.kind == CUTLINE_AT_THRESHOLD)
            add_cut(list, asked->target.value, NAN, &asked->point);
    }
    close_list(list);
}

/* Whether `curves.cost` gives the recommendation at other cost ratios, and there is a trade-off. */
static bool follows_cost_table(const evaluation *result)
{
    const cutline_options *chosen = &result->options->metrics;
    const cutline_curves *curves = &result->reports->curves;
    return curves->roc.points > 0 && curves->cost.points > 0 && curves->cost.deploy_threshold &&
           !has_money_costs(result->batch, result->options) &&
           chosen->objective == CUTLINE_OBJECTIVE_COST && isnan(chosen->min_recall) &&
           isnan(chosen->min_precision) && isnan(chosen->max_fpr) && isnan(chosen->max_alert_rate);
}

void write_cut_table(document *out, const evaluation *result)
{
    const cutline_report *report = result->reports;
    if (result->comparison || report->task != CUTLINE_BINARY || !report->recommended.found)
        return;
    cut_list list = {out, .hull = follows_cost_table(result) ? &report->curves.cost : nullptr};
    markup(out, "<div id=\"cuts\" hidden=\"\" data-fields=\"%s\" data-lower=\"%zu\"", row_fields,
           (size_t)(result->settings.direction == CUTLINE_LOWER));
    if (!has_money_costs(result->batch, result->options))
        markup(out, " data-ratio=\"%g\"", report->recommended.cost_ratio);
    write_points(&list, result);
    write_edges(&list, &report->curves.histogram);
    if (list.hull)
        write_corners(&list, report);
    markup(out, "></div>\n");
}
