#include "api/output/plots/over_time.h"

#include "api/output/plots/pens.h"
#include "api/report/requests/selection.h"
#include "api/report/time_series.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

typedef struct chart {
    const time_series *series;
    size_t count, wanted; /* lines */
    size_t fields;
    const char *field_name; /* of the first */
    struct {
        const double *values;
        field_unit unit;
        char name[256];
    } lines[MEMBER_PENS];
} chart;

static void add_line(chart *self, size_t slice, size_t index)
{
    const time_series *series = self->series;
    if (!series_has(series, slice, index) || self->wanted++ >= MEMBER_PENS)
        return;
    auto line = &self->lines[self->count++];
    line->values = series_values(series, slice, index);
    line->unit = series->fields[index].unit;
    const char *owner = slice ? series->group_labels[slice - 1].text : "All rows";
    const char *name = series->fields[index].path;
    if (series->group_count > 0 && self->fields > 1)
        snprintf(line->name, sizeof line->name, "%s: %s", owner, name);
    else
        snprintf(line->name, sizeof line->name, "%s", series->group_count > 0 ? owner : name);
}

/* `rows` would flatten the rest, and so would drift that was not named. Of the headline fields,
 * groups show the first, and the whole the first two. */
static bool is_drawn(const time_series *series, const name_list *named, size_t index)
{
    if (index == 0)
        return false;
    if (named->count == 0)
        return index <= (series->group_count > 0 ? 1 : 2);
    return strncmp(series->fields[index].path, "drift.", strlen("drift.")) != 0 ||
           selection_names_drift(named);
}

static void choose_lines(chart *self, const name_list *named)
{
    const time_series *series = self->series;
    size_t first = 0; /* `rows`, if there is nothing else */
    for (size_t index = 0; index < series->field_count; index++)
        if (is_drawn(series, named, index) && self->fields++ == 0)
            first = index;
    self->fields += first == 0;
    self->field_name = series->fields[first].path;
    for (size_t index = first; index < series->field_count; index++)
        if (index == first || is_drawn(series, named, index))
            for (size_t slice = 0; slice <= series->group_count; slice++)
                add_line(self, slice, index);
}

static axis axis_of_values(const chart *self)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < self->count; i++) {
        for (size_t step = 0; step < self->series->steps.count; step++) {
            const double value = self->lines[i].values[step];
            low = isfinite(value) ? fmin(low, value) : low;
            high = isfinite(value) ? fmax(high, value) : high;
        }
    }
    const char *title = self->fields == 1 ? self->field_name : "Value";
    const double room = high / 32 - low / 32; /* keeps the lines off the frame */
    if (!(low <= high))
        return axis_unit(title);
    return axis_linear(title, fmax(low - room, -DBL_MAX), fmin(high + room, DBL_MAX));
}

/* Half a step of room at each end keeps markers off the frame. */
static axis axis_of_steps(const time_steps *steps)
{
    axis scale = {
        .title = "Start of the step (UTC)", .low = -0.5, .high = (double)steps->count - 0.5};
    const size_t most = strlen(step_name(steps, 0).text) > strlen("2027-01-31") ? 2 : 4;
    const size_t stride = (steps->count + most - 1) / most;
    for (size_t step = stride / 2; step < steps->count; step += stride) {
        tick *next = &scale.ticks[scale.tick_count++];
        next->value = (double)step;
        snprintf(next->label.text, sizeof next->label.text, "%s", step_name(steps, step).text);
    }
    return scale;
}

/* A step with no value breaks the line, and a value between two such steps is a dot. */
static void draw_line(const canvas *plot, const pen *ink, const double *values, size_t count)
{
    for (size_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && isfinite(values[end]);)
            end++;
        if (end == first + 1)
            canvas_marker(plot, "step", SYMBOL_DOT, ink, (double)first, values[first]);
        if (end <= first + 1)
            continue;
        trace line = trace_begin(plot, ink);
        for (size_t step = first; step < end; step++)
            trace_to(&line, (double)step, values[step]);
        trace_end(&line);
    }
}

static double last_defined(const double *values, size_t count)
{
    while (count > 1 && isnan(values[count - 1]))
        count--;
    return values[count - 1];
}

void draw_over_time(document *out, const evaluation *result)
{
    const time_steps *steps = &result->series->steps;
    chart lines = {.series = result->series};
    choose_lines(&lines, &result->options->fields);
    canvas plot = {.out = out,
                   .name = "series",
                   .words.title = "Over time",
                   .x = axis_of_steps(steps),
                   .y = axis_of_values(&lines)};
    char *subtitle = plot.words.subtitle;
    const size_t size = sizeof plot.words.subtitle;
    const int length =
        snprintf(subtitle, size, "%s step%s from %s", prose_amount((double)steps->count).text,
                 steps->count == 1 ? "" : "s", step_name(steps, 0).text);
    if (lines.wanted > lines.count)
        snprintf(subtitle + length, size - (size_t)length, "; the first %zu of %zu lines",
                 lines.count, lines.wanted);
    for (size_t i = 0; i < lines.count; i++)
        canvas_explain(&plot, SYMBOL_LINE, &member_pens[i], lines.lines[i].name, "last %s",
                       prose_field(&(field){.unit = lines.lines[i].unit},
                                   last_defined(lines.lines[i].values, steps->count))
                           .text);
    canvas_open(&plot);
    for (size_t i = 0; i < lines.count; i++)
        draw_line(&plot, &member_pens[i], lines.lines[i].values, steps->count);
    canvas_close(&plot);
}
