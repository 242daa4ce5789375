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

void sheet_frame(document *out, double left, double width, double height, double x_title_y,
                 const char *x_title, const char *y_title)
{
    markup(out,
           "<rect class=\"frame\" x=\"%f\" y=\"%f\" width=\"%f\" height=\"%f\" fill=\"none\" "
           "stroke=\"currentColor\" stroke-opacity=\".45\"/>\n"
           "<g text-anchor=\"middle\" font-size=\"13\">\n<text x=\"%f\" y=\"%f\">%s</text>\n"
           "<text transform=\"translate(15 %f) rotate(-90)\">%s</text>\n</g>\n",
           left, TOP, width, height, left + width / 2, x_title_y, x_title, TOP + height / 2,
           y_title);
}

static double pixel_x(const canvas *plot, double x)
{
    return LEFT + SIDE * axis_share(&plot->x, x);
}

static double pixel_y(const canvas *plot, double y)
{
    return TOP + SIDE * (1 - axis_share(&plot->y, y));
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

static void write_bar(document *out, const pen *ink, double x, double y, double width,
                      double height)
{
    markup(out,
           "<rect x=\"%f\" y=\"%f\" width=\"%f\" height=\"%f\" fill=\"%s\" fill-opacity=\"%f\"/>\n",
           x, y, width, height, ink->colour, ink->opacity);
}

static void write_axes(const canvas *plot)
{
    static const pen grid = {"currentColor", nullptr, 1, 0.09};
    document *out = plot->out;
    double bottom = TOP + SIDE;
    for (const tick *at = plot->x.ticks; at < plot->x.ticks + plot->x.tick_count; at++) {
        double x = pixel_x(plot, at->value), half = text_width(at->label.text) * FONT / 2;
        write_line(out, "grid", &grid, x, TOP, x, bottom);
        markup(out, "<text class=\"x\" x=\"%f\" y=\"%f\" text-anchor=\"middle\">%s</text>\n",
               fmin(fmax(x, half), SHEET_WIDTH - half), bottom + 17, at->label.text);
    }
    for (const tick *at = plot->y.ticks; at < plot->y.ticks + plot->y.tick_count; at++) {
        double y = pixel_y(plot, at->value);
        write_line(out, "grid", &grid, LEFT, y, LEFT + SIDE, y);
        markup(out, "<text class=\"y\" x=\"%f\" y=\"%f\" dy=\"4\" text-anchor=\"end\">%s</text>\n",
               LEFT - 6, y, at->label.text);
    }
    sheet_frame(out, LEFT, SIDE, SIDE, bottom + 37, plot->x.title, plot->y.title);
}

static void write_legend_entry(document *out, const legend_entry *entry, double y)
{
    double left = 2 * MARGIN, right = LEFT + SIDE, name_x = left + SWATCH + 8;
    if (entry->look == SYMBOL_LINE)
        write_line(out, "swatch", entry->ink, left, y, left + SWATCH, y);
    else if (entry->look == SYMBOL_BAR)
        write_bar(out, entry->ink, left + 6, y - 6, 12, 12);
    else
        write_marker(out, "swatch", entry->look, entry->ink, left + SWATCH / 2, y);
    markup(out, "<text class=\"name\" x=\"%f\" y=\"%f\">", name_x, y + 4);
    markup_fitted(out, entry->name, (right - name_x) / FONT - text_width(entry->value) - 1);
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

void canvas_open(const canvas *plot)
{
    double height = TOP + SIDE + AXIS_HEIGHT + LEGEND_ROW * (double)plot->legend_count + 8;
    sheet_open(plot->out, plot->name, &plot->words, SHEET_WIDTH, height);
    write_axes(plot);
}

void canvas_close(const canvas *plot)
{
    for (size_t i = 0; i < plot->legend_count; i++)
        write_legend_entry(plot->out, &plot->legend[i],
                           TOP + SIDE + AXIS_HEIGHT + LEGEND_ROW * ((double)i + 0.5));
    sheet_close(plot->out);
}

void canvas_line(const canvas *plot, const char *part, const pen *ink, double y_left,
                 double y_right)
{
    write_line(plot->out, part, ink, LEFT, pixel_y(plot, y_left), LEFT + SIDE,
               pixel_y(plot, y_right));
}

void canvas_marker(const canvas *plot, const char *part, symbol look, const pen *ink, double x,
                   double y)
{
    write_marker(plot->out, part, look, ink, pixel_x(plot, x), isnan(y) ? y : pixel_y(plot, y));
}

void canvas_bar(const canvas *plot, const pen *ink, double x_left, double x_right, double y)
{
    double left = pixel_x(plot, x_left) + 1, top = pixel_y(plot, y);
    write_bar(plot->out, ink, left, top, pixel_x(plot, x_right) - 1 - left, TOP + SIDE - top);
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

void trace_end(trace *line)
{
    if (line->x != line->drawn_x || line->y != line->drawn_y)
        draw_last_point(line);
    markup(line->plot->out, "\"/>\n");
}
