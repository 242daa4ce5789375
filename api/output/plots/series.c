/* Picks a plot's lines from the report, and a pen for each. */
#include "api/output/plots/series.h"

#include "api/output/plots/pens.h"

#include <math.h>

enum { LOWEST_NAMED = 5 };

static_assert(MAX_NAMED_SERIES <= MEMBER_PENS);

static const pen only_pen = {"#0072b2", nullptr, 2, 1};
static const pen summary_pen = {"currentColor", nullptr, 2.25, 1};
static const pen micro_pen = {"currentColor", "2 2.5", 1.5, 1};
static const pen faint_pen = {"currentColor", nullptr, 1, 0.2};

static series from_average(const cutline_average *average, const char *name)
{
    return (series){.name = name,
                    .curves = {.roc = average->roc, .pr = average->pr},
                    .auroc = average->auroc,
                    .auprc = average->auprc};
}

static series from_report(const cutline_report *report, const char *name)
{
    if (report->task != CUTLINE_BINARY)
        return from_average(&report->macro, name);
    return (series){.name = name,
                    .curves = report->curves,
                    .auroc = report->auroc,
                    .auprc = report->auprc,
                    .ece = report->ece,
                    .positives = report->positives,
                    .negatives = report->negatives,
                    .intervals = report->intervals,
                    .recommended = &report->recommended,
                    .points = report->points};
}

static series model_at(const evaluation *result, size_t index)
{
    return from_report(&result->reports[index], result->model_names[index]);
}

static series group_at(const evaluation *result, size_t index)
{
    return from_report(&result->reports->groups[index], result->group_labels[index].text);
}

static series class_at(const evaluation *result, size_t index)
{
    const cutline_class *class = &result->reports->classes[index];
    return (series){.name = class_name(result, index),
                    .curves = class->curves,
                    .auroc = class->auroc,
                    .auprc = class->auprc,
                    .ece = NAN,
                    .positives = class->support,
                    .negatives = class->metrics.fp + class->metrics.tn,
                    .intervals = class->intervals,
                    .recommended = &class->recommended,
                    .points = class->points};
}

static bool has_curve(const series *line, plot_kind plot)
{
    const cutline_curves *curves = &line->curves;
    switch (plot) {
    case PLOT_ROC:
        return curves->roc.points > 0;
    case PLOT_GAINS: /* which an average has not */
        return curves->roc.points > 0 && line->positives > 0 && line->negatives > 0;
    case PLOT_PR:
        return curves->pr.points > 0;
    case PLOT_COST:
        return curves->cost.points > 0 && line->positives > 0;
    case PLOT_CALIBRATION: /* only probabilities have the bins */
        return curves->isotonic.points > 0 && curves->calibration.points > 0;
    case PLOT_NET_BENEFIT:
        return curves->net_benefit.points > 0;
    default:
        return curves->histogram.points > 0;
    }
}

static void add(series_list *lines, plot_kind plot, series line, const pen *ink)
{
    line.ink = ink;
    if (has_curve(&line, plot))
        lines->items[lines->count++] = line;
}

typedef struct ranked {
    size_t index;
    double auroc;
} ranked;

/* Keeps `lowest` sorted. An undefined AUROC ranks last. */
static void keep_if_low(ranked *lowest, size_t seen, size_t index, double auroc)
{
    ranked entry = {index, isnan(auroc) ? INFINITY : auroc};
    size_t at = seen < LOWEST_NAMED ? seen : LOWEST_NAMED;
    for (; at > 0 && lowest[at - 1].auroc > entry.auroc; at--)
        lowest[at] = lowest[at - 1];
    lowest[at] = entry;
}

static bool is_among(const ranked *lowest, size_t index)
{
    for (size_t i = 0; i < LOWEST_NAMED; i++)
        if (lowest[i].index == index)
            return true;
    return false;
}

static void add_members(const evaluation *result, plot_kind plot, series_list *lines,
                        const char *noun, size_t count,
                        series (*member)(const evaluation *, size_t))
{
    ranked lowest[LOWEST_NAMED + 1] = {};
    size_t first[MAX_NAMED_SERIES] = {};
    lines->noun = noun;
    lines->members = count;
    for (size_t i = 0; i < count; i++) {
        series line = member(result, i);
        if (!has_curve(&line, plot))
            continue;
        if (lines->drawable < MAX_NAMED_SERIES)
            first[lines->drawable] = i;
        keep_if_low(lowest, lines->drawable++, i, line.auroc);
    }

    bool crowded = lines->drawable > MAX_NAMED_SERIES;
    size_t samples = count < MAX_FAINT_SERIES ? count : MAX_FAINT_SERIES;
    for (size_t sample = 0; crowded && sample < samples; sample++) {
        size_t i = sample * count / samples;
        series line = member(result, i);
        line.name = nullptr;
        if (!is_among(lowest, i))
            add(lines, plot, line, &faint_pen);
    }
    lines->faint = lines->count;
    lines->named = crowded ? LOWEST_NAMED : lines->drawable;
    for (size_t i = 0; i < lines->named; i++)
        add(lines, plot, member(result, crowded ? lowest[i].index : first[i]), &member_pens[i]);
}

/* The name of the one column that the scores came from, where it says more than "scores". */
static const char *classifier_name(const evaluation *result)
{
    const name_list *columns = &result->batch->scores.sources;
    return columns->count == 1 && options_has(result->options, OPTION_SCORES) ? columns->items[0]
                                                                              : "Classifier";
}

void series_choose(const evaluation *result, plot_kind plot, series_list *lines)
{
    const cutline_report *report = result->reports;
    bool binary = report->task == CUTLINE_BINARY;
    bool has_averages = plot == PLOT_ROC || plot == PLOT_PR;
    bool of_all_rows = plot == PLOT_HISTOGRAM || plot == PLOT_THRESHOLDS;
    *lines = (series_list){};
    if (result->comparison) {
        add_members(result, plot, lines, "models", result->report_count, model_at);
    } else if (report->group_count > 0 && !of_all_rows && (binary || has_averages)) {
        lines->grouped = true;
        add_members(result, plot, lines, "groups", report->group_count, group_at);
        add(lines, plot, from_report(report, "All rows"), &summary_pen);
    } else if (binary) {
        lines->alone = true;
        add(lines, plot, from_report(report, classifier_name(result)), &only_pen);
    } else {
        add_members(result, plot, lines, "classes", report->class_count, class_at);
        add(lines, plot, from_average(&report->macro, "Macro average"), &summary_pen);
        add(lines, plot, from_average(&report->micro, "Micro average"), &micro_pen);
    }
    const double money = result->settings.false_alarm_cost;
    const size_t asked = result->settings.at_count;
    for (series *line = lines->items; line < lines->items + lines->count; line++) {
        line->false_alarm_cost = isnan(money) ? 1 : money;
        if (line->points)
            line->point_count = asked < MAX_MARKED_POINTS ? asked : MAX_MARKED_POINTS;
    }
}
