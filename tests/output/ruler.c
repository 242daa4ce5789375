#include "tests/output/ruler.h"

#include <math.h>
#include <stdcountof.h>
#include <stdlib.h>
#include <string.h>

typedef struct ruler {
    axis_scale scale;
    double value, pixel, pixels_per_unit;
} ruler;

static double label_value(const char *text)
{
    return strncmp(text, "−", 3) == 0 ? -strtod(text + 3, nullptr) : strtod(text, nullptr);
}

static double stretched(axis_scale scale, double value)
{
    return scale == AXIS_LINEAR ? value : log(scale == AXIS_LOG ? value : value / (1 - value));
}

axis_scale scale_of(char name)
{
    const char *title = text_at("//g[@font-size='13']/text[%d]", name == 'x' ? 1 : 2);
    return strstr(title, "(log scale)") ? AXIS_LOG
           : strstr(title, "log-odds")  ? AXIS_LOGIT
                                        : AXIS_LINEAR;
}

static ruler ruler_of(char name)
{
    const axis_scale scale = scale_of(name);
    double values[2], pixels[2];
    for (size_t end = 0; end < 2; end++) {
        const char *which = end ? "last()" : "1";
        values[end] =
            stretched(scale, label_value(text_at("//text[@class='%c'][%s]", name, which)));
        pixels[end] = number_at("//text[@class='%c'][%s]/@%c", name, which, name);
    }
    return (ruler){scale, values[0], pixels[0], (pixels[1] - pixels[0]) / (values[1] - values[0])};
}

static double pixel_on(ruler along, double value)
{
    return along.pixel + (stretched(along.scale, value) - along.value) * along.pixels_per_unit;
}

static ruler across, upward;

void read_plot(plot_kind plot)
{
    cr_assert(render_svg(plot), "%s", case_context()->problem.detail);
    across = ruler_of('x');
    upward = ruler_of('y');
}

xy place(double x, double y)
{
    return (xy){pixel_on(across, x), pixel_on(upward, y)};
}

void expect_marker(const char *part, size_t index, double x, double y)
{
    xy wanted = place(x, y);
    cr_expect_float_eq(number_at("//circle[@class='%s'][%zu]/@cx", part, index + 1), wanted.x,
                       0.05);
    cr_expect_float_eq(number_at("//circle[@class='%s'][%zu]/@cy", part, index + 1), wanted.y,
                       0.05);
}

void expect_segment(const char *part, size_t index, xy from, xy to)
{
    const xy ends[] = {place(from.x, from.y), place(to.x, to.y)};
    for (size_t end = 0; end < 2; end++) {
        cr_expect_float_eq(number_at("//line[@class='%s'][%zu]/@x%zu", part, index + 1, end + 1),
                           ends[end].x, 0.05);
        cr_expect_float_eq(number_at("//line[@class='%s'][%zu]/@y%zu", part, index + 1, end + 1),
                           ends[end].y, 0.05);
    }
}

xy vertices[20000];
size_t vertex_count;

void read_line(size_t index)
{
    char *at = (char *)text_at("//polyline[%zu]/@points", index + 1);
    for (vertex_count = 0; *at; vertex_count++) {
        cr_assert_lt(vertex_count, countof(vertices));
        vertices[vertex_count].x = strtod(at, &at);
        vertices[vertex_count].y = strtod(at + 1, &at);
    }
}

bool passes_through(double x, double y)
{
    xy wanted = place(x, y);
    for (size_t i = 0; i < vertex_count; i++)
        if (hypot(vertices[i].x - wanted.x, vertices[i].y - wanted.y) < 0.3)
            return true;
    return false;
}

void expect_curve(size_t index, const cutline_curve *curve)
{
    read_line(index);
    cr_assert_gt(curve->points, 1);
    for (size_t i = 0; i < curve->points; i++)
        cr_assert(passes_through(curve->x[i], curve->y[i]), "line %zu, point %zu", index, i);
}

void expect_vertices(const xy *wanted, size_t count)
{
    read_line(0);
    cr_assert_eq(vertex_count, count);
    for (size_t i = 0; i < count; i++) {
        xy at = place(wanted[i].x, wanted[i].y);
        cr_expect(hypot(vertices[i].x - at.x, vertices[i].y - at.y) < 0.05, "vertex %zu", i);
    }
}
