/* Writes the SVG elements that all plots share. */
#include "api/output/plots/canvas.h"

#include "api/output/markup.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* In pixels. */
static const double LEFT = 64, TOP = HEADING_HEIGHT, SIDE = 356, MARGIN = 12, FONT = 12;
static const double AXIS_HEIGHT = 52, LEGEND_ROW = 18, SWATCH = 24;

void sheet_open(document *out, const char *name, const heading *words, double width, double height)
{
    markup(out,
           "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"plot %s\" role=\"img\" width=\"%f\" "
           "height=\"%f\" viewBox=\"0 0 %f %f\" font-family=\"Helvetica,Arial,sans-serif\" "
           "font-size=\"%f\" color=\"#1c2127\" fill=\"currentColor\">\n"
           "<title>%s</title>\n<desc>%s</desc>\n"
           "<rect class=\"paper\" width=\"%f\" height=\"%f\" fill=\"#fff\"/>\n",
           name, width, height, width, height, FONT, words->title, words->subtitle, width, height);
    markup(out, "<text x=\"%f\" y=\"22\" font-size=\"15\" font-weight=\"bold\">%s</text>\n", MARGIN,
           words->title);
    markup(out, "<text class=\"subtitle\" x=\"%f\" y=\"39\" opacity=\".72\">", MARGIN);
    markup_fitted(out, words->subtitle, (width - 2 * MARGIN) / FONT);
    markup(out, "</text>\n");
}

void sheet_close(document *out)
{
    markup(out, "</svg>\n");
}

static const struct {
    const char *name, *note;
} scales[] = {[AXIS_LINEAR] = {"linear", ""},
              [AXIS_LOG] = {"log", " (log scale)"},
              [AXIS_LOGIT] = {"logit", " (log-odds scale)"}};

static void write_scale(document *out, const char *name, const axis *along)
{
    if (along->low < along->high)
        markup(out, " data-%s=\"%s %g %g\"", name, scales[along->scale].name, along->low,
               along->high);
}

void sheet_frame(document *out, double left, double width, double height, double x_title_y,
                 const axis *x, const axis *y)
{
    markup(out, "<rect class=\"frame\" x=\"%f\" y=\"%f\" width=\"%f\" height=\"%f\"", left, TOP,
           width, height);
    write_scale(out, "x", x);
    write_scale(out, "y", y);
    markup(out,
           " fill=\"none\" stroke=\"currentColor\" stroke-opacity=\".45\"/>\n"
           "<g text-anchor=\"middle\" font-size=\"13\">\n<text x=\"%f\" y=\"%f\">%s%s</text>\n"
           "<text transform=\"translate(15 %f) rotate(-90)\">%s%s</text>\n</g>\n",
           left + width / 2, x_title_y, x->title, scales[x->scale].note, TOP + height / 2, y->title,
           scales[y->scale].note);
}

static double across(const canvas *plot, double share)
{
    return plot->frame.left + plot->frame.width * share;
}

static double upward(const canvas *plot, double share)
{
    return TOP + plot->frame.height * (1 - share);
}

static double pixel_x(const canvas *plot, double x)
{
    return across(plot, axis_share(&plot->x, x));
}

static double pixel_y(const canvas *plot, double y)
{
    return upward(plot, axis_share(&plot->y, y));
}

static void write_stroke(document *out, const pen *ink)
{
    markup(out, " fill=\"none\" stroke=\"%s\" stroke-width=\"%f\"", ink->colour, ink->width);
    if (ink->dashes)
        markup(out, " stroke-dasharray=\"%s\"", ink->dashes);
    if (ink->opacity < 1)
        markup(out, " stroke-opacity=\"%f\"", ink->opacity);
}

static void write_line(document *out, const char *part, const pen *ink, double x1, double y1,
                       double x2, double y2)
{
    markup(out, "<line class=\"%s\" x1=\"%f\" y1=\"%f\" x2=\"%f\" y2=\"%f\"", part, x1, y1, x2, y2);
    write_stroke(out, ink);
    markup(out, "/>\n");
}

static void write_marker(document *out, const char *part, symbol look, const pen *ink, double x,
                         double y)
{
    markup(out, "<circle class=\"%s\" cx=\"%f\" cy=\"%f\"", part, x, y);
    if (isnan(y))
        markup(out, " visibility=\"hidden\"");
    if (look == SYMBOL_RING)
        markup(out, " r=\"6\" fill=\"none\" stroke=\"%s\" stroke-width=\"1.5\"/>\n", ink->colour);
    else
        markup(out, " r=\"%f\" fill=\"%s\" stroke=\"#fff\"/>\n", 2.5 + ink->width, ink->colour);
}

static void write_bar(document *out, const char *part, const pen *ink, double x, double y,
                      double width, double height, const char *tooltip)
{
    markup(out,
           "<rect class=\"%s\" x=\"%f\" y=\"%f\" width=\"%f\" height=\"%f\" fill=\"%s\" "
           "fill-opacity=\"%f\">",
           part, x, y, width, height, ink->colour, ink->opacity);
    if (tooltip)
        markup(out, "<title>%s</title>", tooltip);
    markup(out, "</rect>\n");
}

static void write_axes(const canvas *plot)
{
    static const pen grid = {"currentColor", nullptr, 1, 0.09};
    document *out = plot->out;
    double bottom = upward(plot, 0);
    for (const tick *at = plot->x.ticks; at < plot->x.ticks + plot->x.tick_count; at++) {
        double x = pixel_x(plot, at->value), half = text_width(at->label.text) * FONT / 2;
        write_line(out, "grid", &grid, x, TOP, x, bottom);
        markup(out, "<text class=\"x\" x=\"%f\" y=\"%f\" text-anchor=\"middle\">%s</text>\n",
               fmin(fmax(x, half), SHEET_WIDTH - half), bottom + 17, at->label.text);
    }
    for (const tick *at = plot->y.ticks; at < plot->y.ticks + plot->y.tick_count; at++) {
        double y = pixel_y(plot, at->value);
        write_line(out, "grid", &grid, across(plot, 0), y, across(plot, 1), y);
        markup(out, "<text class=\"y\" x=\"%f\" y=\"%f\" dy=\"4\" text-anchor=\"end\">%s</text>\n",
               across(plot, 0) - 6, y, at->label.text);
    }
    sheet_frame(out, plot->frame.left, plot->frame.width, plot->frame.height, bottom + 37, &plot->x,
                &plot->y);
}

static void write_legend_entry(document *out, const legend_entry *entry, double y)
{
    double left = 2 * MARGIN, right = LEFT + SIDE, name_x = left + SWATCH + 8;
    if (entry->look == SYMBOL_LINE)
        write_line(out, "swatch", entry->ink, left, y, left + SWATCH, y);
    else if (entry->look == SYMBOL_BAR)
        write_bar(out, "swatch", entry->ink, left + 6, y - 6, 12, 12, nullptr);
    else
        write_marker(out, "swatch", entry->look, entry->ink, left + SWATCH / 2, y);
    markup(out, "<text class=\"name\" x=\"%f\" y=\"%f\">", name_x, y + 4);
    markup_fitted(out, entry->name ? entry->name : entry->made_name,
                  (right - name_x) / FONT - text_width(entry->value) - 1);
    markup(out, "</text>\n<text class=\"%s\" x=\"%f\" y=\"%f\" text-anchor=\"end\">%s</text>\n",
           entry->part ? entry->part : "value", right, y + 4, entry->value);
}

legend_entry *canvas_explain(canvas *plot, symbol look, const pen *ink, const char *name,
                             const char *format, ...)
{
    legend_entry *entry = &plot->legend[plot->legend_count++];
    *entry = (legend_entry){.look = look, .ink = ink, .name = name};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(entry->value, sizeof entry->value, format, arguments);
    va_end(arguments);
    return entry;
}

void canvas_open(canvas *plot)
{
    if (plot->frame.width == 0)
        plot->frame = (typeof(plot->frame)){LEFT, SIDE, SIDE};
    double height = upward(plot, 0) + AXIS_HEIGHT + LEGEND_ROW * (double)plot->legend_count + 8;
    sheet_open(plot->out, plot->name, &plot->words, SHEET_WIDTH, height);
    write_axes(plot);
}

void canvas_close(const canvas *plot)
{
    for (size_t i = 0; i < plot->legend_count; i++)
        write_legend_entry(plot->out, &plot->legend[i],
                           upward(plot, 0) + AXIS_HEIGHT + LEGEND_ROW * ((double)i + 0.5));
    sheet_close(plot->out);
}

void canvas_line(const canvas *plot, const char *part, const pen *ink, double y_left,
                 double y_right)
{
    write_line(plot->out, part, ink, across(plot, 0), pixel_y(plot, y_left), across(plot, 1),
               pixel_y(plot, y_right));
}

void canvas_marker(const canvas *plot, const char *part, symbol look, const pen *ink, double x,
                   double y)
{
    write_marker(plot->out, part, look, ink, pixel_x(plot, x), isnan(y) ? y : pixel_y(plot, y));
}

void canvas_segment(const canvas *plot, const char *part, const pen *ink, double x1, double y1,
                    double x2, double y2)
{
    write_line(plot->out, part, ink, pixel_x(plot, x1), pixel_y(plot, y1), pixel_x(plot, x2),
               pixel_y(plot, y2));
}

void canvas_upright(const canvas *plot, const char *part, const pen *ink, double x)
{
    write_line(plot->out, part, ink, pixel_x(plot, x), TOP, pixel_x(plot, x), upward(plot, 0));
}

void canvas_diagonal(const canvas *plot, const char *part, const pen *ink)
{
    write_line(plot->out, part, ink, across(plot, 0), upward(plot, 0), across(plot, 1), TOP);
}

void canvas_row(const canvas *plot, double y, const char *name, const char *value)
{
    markup(plot->out, "<text class=\"y\" x=\"%f\" y=\"%f\" dy=\"4\" text-anchor=\"end\">",
           plot->frame.left - 6, pixel_y(plot, y));
    markup_fitted(plot->out, name, (plot->frame.left - 6 - MARGIN) / FONT);
    markup(
        plot->out,
        "</text>\n<text class=\"row\" x=\"%f\" y=\"%f\" dy=\"4\" text-anchor=\"end\">%s</text>\n",
        LEFT + SIDE, pixel_y(plot, y), value);
}

void canvas_bar(const canvas *plot, const char *part, const pen *ink, double left, double right,
                double top, const char *tooltip)
{
    constexpr double GAP = 0.5;
    write_bar(plot->out, part, ink, across(plot, left) + GAP / 2, upward(plot, top),
              plot->frame.width * (right - left) - GAP, plot->frame.height * top, tooltip);
}

/* Below it and to its right, where a ROC curve is not, unless the frame ends there. */
void canvas_number(const canvas *plot, size_t number, double x, double y)
{
    markup(plot->out,
           "<text class=\"number\" x=\"%f\" y=\"%f\" text-anchor=\"middle\" font-size=\"11\" "
           "font-weight=\"bold\">%zu</text>\n",
           across(plot, x) + (x < 0.95 ? 9 : -9), upward(plot, y) + (y > 0.06 ? 16 : -8), number);
}

/* The inner <svg> clips the line to the frame, so moving it takes only a new transform. */
void canvas_tangent(const canvas *plot, const pen *ink, double x, double y, double slope)
{
    markup(plot->out,
           "<svg x=\"%f\" y=\"%f\" width=\"%f\" height=\"%f\" viewBox=\"%f %f %f %f\">\n"
           "<line class=\"tangent\" x1=\"%f\" x2=\"%f\" transform=\"translate(%f %f) rotate(%f)\"",
           LEFT, TOP, SIDE, SIDE, LEFT, TOP, SIDE, SIDE, -2 * SIDE, 2 * SIDE, pixel_x(plot, x),
           pixel_y(plot, y), -atan(slope) * 180 / M_PI);
    write_stroke(plot->out, ink);
    markup(plot->out, "/>\n</svg>\n");
}

trace trace_begin(const canvas *plot, const pen *ink)
{
    markup(plot->out, "<polyline stroke-linejoin=\"round\"");
    write_stroke(plot->out, ink);
    markup(plot->out, " points=\"");
    return (trace){.plot = plot, .resolution = ink->opacity < 1 ? 1.5 : 0.25};
}

static void draw_last_point(trace *line)
{
    markup_point(line->plot->out, line->x, line->y);
    line->drawn_x = line->x;
    line->drawn_y = line->y;
}

void trace_to(trace *line, double x, double y)
{
    line->x = pixel_x(line->plot, x);
    line->y = pixel_y(line->plot, y);
    if (fabs(line->x - line->drawn_x) + fabs(line->y - line->drawn_y) >= line->resolution)
        draw_last_point(line);
}

void trace_straight(trace *line, double from_x, double from_y, double x, double y)
{
    constexpr double PIECES = 100;
    const axis *scale = &line->plot->x;
    if (scale->scale == AXIS_LOG && from_x < x && from_y != y)
        for (long piece = lrint(ceil(PIECES * axis_share(scale, from_x))); piece < PIECES;
             piece++) {
            const double at =
                pow(10, scale->low + (scale->high - scale->low) * (double)piece / PIECES);
            if (at >= x)
                break;
            trace_to(line, at, from_y + (y - from_y) * (at - from_x) / (x - from_x));
        }
    trace_to(line, x, y);
}

void trace_end(trace *line)
{
    if (line->x != line->drawn_x || line->y != line->drawn_y)
        draw_last_point(line);
    markup(line->plot->out, "\"/>\n");
}
