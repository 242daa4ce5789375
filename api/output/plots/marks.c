#include "api/output/plots/marks.h"

#include "api/output/plots/legend.h"

#include <math.h>
#include <stdio.h>

#define RATE(words, member, kind)                                                                  \
    {words, offsetof(cutline_point, member), offsetof(cutline_point_intervals, member), kind}
const plotted_rate FPR = RATE("FPR", fpr, CUTLINE_AT_FPR);
const plotted_rate RECALL = RATE("recall", recall, CUTLINE_AT_RECALL);
const plotted_rate PRECISION = RATE("precision", precision, CUTLINE_AT_PRECISION);
const plotted_rate ALERT_RATE = RATE("alert rate", alert_rate, CUTLINE_AT_ALERT_RATE);

static const pen plain_pen = {"currentColor", nullptr, 1.5, 1};

static double value_of(const cutline_point *point, const plotted_rate *rate)
{
    return *(const double *)((const char *)point + rate->value);
}

/* None for the rate that the target holds fixed. */
static cutline_interval interval_of(const cutline_target_point *own, const plotted_rate *rate)
{
    if (!own->intervals || own->target.kind == rate->target)
        return (cutline_interval){NAN, NAN};
    return *(const cutline_interval *)((const char *)own->intervals + rate->interval);
}

static bool has_cut(const series *line)
{
    return line->name && line->recommended && line->recommended->found;
}

static void describe_point(legend_entry *entry, const cutline_target_point *own,
                           const plotted_rate *rate)
{
    const cutline_interval range = interval_of(own, rate);
    const double value = value_of(&own->point, rate);
    if (!isnan(range.low))
        snprintf(entry->value, sizeof entry->value, "%s %.3g (%.3g–%.3g)", rate->name, value,
                 range.low, range.high);
    else if (!isnan(value))
        snprintf(entry->value, sizeof entry->value, "%s %.3g", rate->name, value);
}

void explain_marks(canvas *plot, const series_list *lines, const plotted_rate *x,
                   const plotted_rate *y)
{
    bool cuts = false, points = false;
    for (const series *line = lines->items; line < lines->items + lines->count; line++) {
        cuts |= has_cut(line);
        points |= line->point_count > 0;
    }
    if (!lines->alone) {
        if (cuts)
            canvas_explain(plot, SYMBOL_DOT, &plain_pen, "Recommended thresholds", "%s", "");
        if (points)
            canvas_explain(plot, SYMBOL_RING, &plain_pen, "Requested points", "%s", "");
        return;
    }
    const series *only = &lines->items[0];
    if (cuts)
        explain_threshold(plot, SYMBOL_DOT, "Recommended", prose_threshold(only->recommended));
    for (size_t i = 0; i < only->point_count; i++)
        describe_point(explain_point(plot, SYMBOL_RING, &plain_pen, only, i), &only->points[i],
                       only->points[i].target.kind == y->target ? x : y);
}

static void draw_points(const canvas *plot, const series *line, bool alone, const plotted_rate *x,
                        const plotted_rate *y)
{
    const pen *ink = alone ? &plain_pen : line->ink;
    const pen whisker = {ink->colour, nullptr, 1.25, 0.7};
    for (size_t i = 0; line->name && i < line->point_count; i++) {
        const cutline_target_point *own = &line->points[i];
        const double at_x = value_of(&own->point, x), at_y = value_of(&own->point, y);
        const cutline_interval across = interval_of(own, x), upward = interval_of(own, y);
        if (isnan(at_x) || isnan(at_y))
            continue;
        if (!isnan(across.low))
            canvas_segment(plot, "interval", &whisker, across.low, at_y, across.high, at_y);
        if (!isnan(upward.low))
            canvas_segment(plot, "interval", &whisker, at_x, upward.low, at_x, upward.high);
        canvas_marker(plot, "point", SYMBOL_RING, ink, at_x, at_y);
        if (alone)
            canvas_number(plot, i + 1, axis_share(&plot->x, at_x), axis_share(&plot->y, at_y));
    }
}

void draw_marks(const canvas *plot, const series_list *lines, const plotted_rate *x,
                const plotted_rate *y)
{
    for (const series *line = lines->items; line < lines->items + lines->count; line++) {
        draw_points(plot, line, lines->alone, x, y);
        if (has_cut(line))
            canvas_marker(plot, "cut", SYMBOL_DOT, lines->alone ? &CUT_PEN : line->ink,
                          value_of(&line->recommended->point, x),
                          value_of(&line->recommended->point, y));
    }
}
