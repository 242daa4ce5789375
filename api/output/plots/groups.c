#include "api/output/plots/groups.h"

#include "api/output/plots/legend.h"
#include "api/output/plots/pens.h"
#include "api/report/cursor.h"
#include "api/report/fields/interval_fields.h"
#include "api/report/requests/plotted.h"

#include <math.h>
#include <stdio.h>

static constexpr size_t MOST_ROWS = 30;
static constexpr size_t MOST_MODELS = 6;
static constexpr size_t ALL_ROWS = SIZE_MAX;

typedef struct row {
    size_t group;
    double merit; /* of its worst model; more is better, and undefined is last */
} row;

typedef struct chart {
    const evaluation *result;
    plotted_number number;
    const field *field;
    cursor start;
    size_t models, count;
    row rows[MOST_ROWS + 1];
} chart;

typedef struct dot {
    double value;
    cutline_interval interval;
} dot;

static dot dot_of(const chart *self, size_t model, size_t group)
{
    const cutline_report *whole = &self->result->reports[model];
    cursor at = self->start;
    at.value = at.report = group == ALL_ROWS ? whole : &whole->groups[group];
    for (size_t i = 0; i < self->number.steps.depth; i++)
        at = cursor_member(&at, self->number.steps.steps[i]);
    return (dot){at.value ? *(const double *)at.value : NAN,
                 interval_named(at.report->intervals, self->number.interval)};
}

static void choose_rows(chart *self)
{
    const double sign = self->field->sense == LESS_IS_BETTER ? -1 : 1;
    for (size_t group = 0; group < self->result->reports->group_count; group++) {
        row next = {group, INFINITY};
        for (size_t model = 0; model < self->models; model++)
            next.merit = fmin(next.merit, sign * dot_of(self, model, group).value);
        size_t at = self->count;
        for (; at > 0 && self->rows[at - 1].merit > next.merit; at--)
            self->rows[at] = self->rows[at - 1];
        self->rows[at] = next;
        self->count += self->count < MOST_ROWS;
    }
}

/* Also tells whether any dot has an interval. */
static axis axis_of_values(const chart *self, bool *intervals)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i <= self->count; i++)
        for (size_t model = 0; model < self->models; model++) {
            const dot own = dot_of(self, model, i < self->count ? self->rows[i].group : ALL_ROWS);
            const bool ranged = i < self->count && !isnan(own.interval.low);
            *intervals |= ranged;
            low = fmin(low, ranged ? own.interval.low : own.value);
            high = fmax(high, ranged ? own.interval.high : own.value);
        }
    const char *title = self->field->heading ? self->field->heading : self->field->name;
    const double room = high > low ? high / 25 - low / 25 : fmax(fabs(high) / 25, 0.01);
    return axis_linear_with(title, low - room, high + room, 4);
}

static void write_subtitle(heading *words, const chart *self, bool intervals)
{
    const evaluation *result = self->result;
    const size_t groups = result->reports->group_count;
    const char *worst = self->field->sense == NEITHER_IS_BETTER ? "lowest" : "worst";
    char order[96], level[48] = "";
    if (self->count < groups)
        snprintf(order, sizeof order, "The %zu %s of %s", self->count, worst,
                 prose_amount((double)groups).text);
    else
        snprintf(order, sizeof order, "The %s first", worst);
    if (intervals)
        snprintf(level, sizeof level, "; %g%% intervals", 100 * result->reports->confidence);
    const bool at_cut =
        path_parts(&self->number.steps, 0, 0) & CUTLINE_PART(METRICS) && !result->comparison;
    snprintf(words->subtitle, sizeof words->subtitle, "%s%s%s%s", order, at_cut ? ", " : "",
             at_cut ? prose_basis(result, result->reports).text : "", level);
}

static void draw_row(const canvas *plot, const chart *self, size_t index)
{
    const size_t group = self->rows[index].group;
    const double middle = (double)(self->count - index) - 0.5;
    for (size_t model = 0; model < self->models; model++) {
        const dot own = dot_of(self, model, group);
        const double y = middle + 0.5 - (double)(model + 1) / (double)(self->models + 1);
        if (!isnan(own.interval.low))
            canvas_segment(plot, "interval", &member_pens[model], own.interval.low, y,
                           own.interval.high, y);
        if (!isnan(own.value))
            canvas_marker(plot, "group", SYMBOL_DOT, &member_pens[model], own.value, y);
    }
    canvas_row(plot, middle, self->result->group_labels[group].text,
               self->models > 1 ? "" : prose_field(self->field, dot_of(self, 0, group).value).text);
}

const char *draw_groups(document *out, const evaluation *result)
{
    chart self = {result, .start = cursor_at_report(result, 0),
                  .models =
                      result->report_count < MOST_MODELS ? result->report_count : MOST_MODELS};
    if (result->reports->group_count == 0)
        return "This plot needs groups. Name their column in `groups`.";
    if (!plotted_number_of(out->ctx, result, &self.number))
        return "This plot needs one number of each group. Name it in `fields`.";
    self.field = self.number.steps.steps[self.number.steps.depth - 1];
    choose_rows(&self);
    if (self.rows[0].merit == INFINITY)
        return "This number is undefined in every group. Name another in `fields`.";

    bool intervals = false;
    canvas plot = {.out = out,
                   .name = "groups",
                   .words.title = "Groups",
                   .frame = {.left = 120,
                             .width = self.models > 1 ? 300 : 254,
                             .height = (double)(self.count * (12 + 8 * self.models))},
                   .x = axis_of_values(&self, &intervals),
                   .y = {.title = "", .high = (double)self.count}};
    write_subtitle(&plot.words, &self, intervals);
    pen guides[MOST_MODELS];
    for (size_t model = 0; model < self.models; model++) {
        const figure whole = prose_field(self.field, dot_of(&self, model, ALL_ROWS).value);
        guides[model] = GUIDE_PEN;
        guides[model].colour = result->comparison ? member_pens[model].colour : GUIDE_PEN.colour;
        if (result->comparison)
            canvas_explain(&plot, SYMBOL_DOT, &member_pens[model], result->model_names[model],
                           "all rows %s", whole.text);
        else
            canvas_explain(&plot, SYMBOL_LINE, &GUIDE_PEN, "All rows", "%s", whole.text);
    }
    canvas_open(&plot);
    for (size_t model = 0; model < self.models; model++)
        if (!isnan(dot_of(&self, model, ALL_ROWS).value))
            canvas_upright(&plot, "all", &guides[model], dot_of(&self, model, ALL_ROWS).value);
    for (size_t i = 0; i < self.count; i++)
        draw_row(&plot, &self, i);
    canvas_close(&plot);
    return nullptr;
}
