#include "api/output/plots/confusion.h"

#include "api/output/markup.h"

#include <math.h>
#include <stdio.h>

enum {
    MAX_ROOMY = 6,     /* with more classes, empty cells are blank */
    MAX_NUMBERED = 30, /* with more, cells have only a colour */
    MAX_SHOWN = 100,   /* with more, only the classes with the most errors are shown: */
    WORST_SHOWN = 20
};

/* In pixels. */
static const double TOP = HEADING_HEIGHT, LEAST_SIDE = 240, LONGEST_NAME = 170, KEY_WIDTH = 66;

typedef struct heat_map {
    document *out;
    const evaluation *result;
    size_t classes[MAX_SHOWN]; /* the class in each row and column */
    size_t rows, columns;      /* an extra column holds the classes that are not shown */
    double left, cell, name_font, name_width, number_font;
    bool slanted; /* the columns' names */
} heat_map;

static const char *name_at(const heat_map *map, size_t position)
{
    return position < map->rows ? class_name(map->result, map->classes[position]) : "(all others)";
}

static double errors_of(const cutline_report *report, size_t class)
{
    return report->classes[class].metrics.fn + report->classes[class].metrics.fp;
}

static void choose_classes(heat_map *map)
{
    const cutline_report *report = map->result->reports;
    bool all = report->class_count <= MAX_SHOWN;
    map->rows = all ? report->class_count : WORST_SHOWN;
    map->columns = map->rows + !all;
    for (size_t class = 0; class < report->class_count; class++) {
        size_t at = class < map->rows ? class : map->rows;
        for (; !all && at > 0 && errors_of(report, map->classes[at - 1]) < errors_of(report, class);
             at--)
            map->classes[at] = map->classes[at - 1];
        map->classes[at] = class;
    }
}

static double count_at(const heat_map *map, size_t row, size_t column)
{
    const cutline_report *report = map->result->reports;
    const double *counts = report->confusion + map->classes[row] * report->class_count;
    if (column < map->rows)
        return counts[map->classes[column]];
    double support = report->classes[map->classes[row]].support, rest = support;
    for (size_t shown = 0; shown < map->rows; shown++)
        rest -= counts[map->classes[shown]];
    return rest > support * 1e-12 ? rest : 0;
}

static double support_at(const heat_map *map, size_t row)
{
    return map->result->reports->classes[map->classes[row]].support;
}

static void lay_out(heat_map *map)
{
    bool numbered = map->rows <= MAX_NUMBERED;
    double name_ems = 0, count_ems = text_width("100%");
    for (size_t column = 0; column < map->columns; column++)
        name_ems = fmax(name_ems, text_width(name_at(map, column)));
    for (size_t row = 0; numbered && row < map->rows; row++)
        for (size_t column = 0; column < map->columns; column++)
            if (count_at(map, row, column) > 0)
                count_ems =
                    fmax(count_ems, text_width(prose_amount(count_at(map, row, column)).text));

    map->name_font = numbered ? 12 : 9;
    map->name_width = fmin(name_ems * map->name_font, LONGEST_NAME);
    map->left = 34 + map->name_width;
    double room = fmax(SHEET_WIDTH - KEY_WIDTH - map->left, LEAST_SIDE);
    map->cell = fmax(floor(room / (double)map->columns), numbered ? ceil(count_ems * 10) + 3 : 11);
    map->number_font =
        numbered ? fmin((map->cell - 3) / count_ems * (map->rows > MAX_ROOMY ? 1 : 0.8), 18) : 0;
    map->slanted = map->name_width > map->cell - 2;
}

/* Small cells get whole percents, which still never round to none or all. */
static figure percent_in(const heat_map *map, double share)
{
    if (isnan(share))
        return (figure){""};
    if (map->rows <= MAX_ROOMY || share == 1)
        return prose_percent(share);
    return share < 0.01 ? (figure){"<1%"} : prose_percent(fmin(round(100 * share), 99) / 100);
}

static void draw_numbers(const heat_map *map, double x, double y, double count, double share)
{
    double font = map->number_font, middle_x = x + map->cell / 2, middle_y = y + map->cell / 2;
    markup(map->out, "<text class=\"count\" x=\"%f\" y=\"%f\"", middle_x, middle_y - font * 0.15);
    if (share > 0.6)
        markup(map->out, " fill=\"#fff\"");
    markup(map->out, ">%s<tspan x=\"%f\" y=\"%f\" font-size=\"%f\">%s</tspan></text>\n",
           prose_amount(count).text, middle_x, middle_y + font * 0.95, fmax(font * 0.78, 8.5),
           percent_in(map, share).text);
}

/* Opacity stands for the share, so the same cells suit a light and a dark page. A cell with any
 * case in it stays visible. */
static double opacity_of(double share)
{
    return 0.06 + 0.94 * share;
}

static void draw_patch(document *out, double x, double y, double width, double height, double share)
{
    markup(out,
           "<rect x=\"%f\" y=\"%f\" width=\"%f\" height=\"%f\" fill=\"#08519c\" "
           "fill-opacity=\"%f\"/>\n",
           x, y, width, height, opacity_of(share));
}

static void draw_cells(const heat_map *map)
{
    markup(map->out, "<g class=\"cells\" text-anchor=\"middle\" font-size=\"%f\">\n",
           map->number_font);
    for (size_t row = 0; row < map->rows; row++)
        for (size_t column = 0; column < map->columns; column++) {
            double x = map->left + map->cell * (double)column, y = TOP + map->cell * (double)row;
            double count = count_at(map, row, column), share = count / support_at(map, row);
            if (count > 0)
                draw_patch(map->out, x + 0.5, y + 0.5, map->cell - 1, map->cell - 1, share);
            if (map->number_font > 0 && (count > 0 || map->rows <= MAX_ROOMY))
                draw_numbers(map, x, y, count, share);
        }
    markup(map->out, "</g>\n");
}

static void draw_name(const heat_map *map, size_t position)
{
    markup_fitted(map->out, name_at(map, position), LONGEST_NAME / map->name_font);
    markup(map->out, "</text>\n");
}

static void draw_names(const heat_map *map, double bottom)
{
    double font = map->name_font;
    markup(map->out, "<g font-size=\"%f\" text-anchor=\"end\">\n", font);
    for (size_t row = 0; row < map->rows; row++) {
        markup(map->out, "<text class=\"y\" x=\"%f\" y=\"%f\">", map->left - 6,
               TOP + map->cell * ((double)row + 0.5) + font * 0.35);
        draw_name(map, row);
    }
    for (size_t column = 0; column < map->columns; column++) {
        double x = map->left + map->cell * ((double)column + 0.5);
        if (map->slanted)
            markup(map->out, "<text class=\"x\" transform=\"translate(%f %f) rotate(-60)\">",
                   x + font * 0.35, bottom + 8);
        else
            markup(map->out, "<text class=\"x\" x=\"%f\" y=\"%f\" text-anchor=\"middle\">", x,
                   bottom + 5 + font);
        draw_name(map, column);
    }
    markup(map->out, "</g>\n");
}

static void draw_key(document *out, double x, double height)
{
    enum { SHADES = 20 };
    double shade = floor(height / SHADES);
    for (int i = 0; i < SHADES; i++)
        draw_patch(out, x, TOP + shade * i, 10, shade, 1 - (i + 0.5) / SHADES);
    for (size_t percent = 0; percent <= 100; percent += 50)
        markup(out, "<text x=\"%f\" y=\"%f\" font-size=\"11\">%zu%%</text>\n", x + 14,
               TOP + 8 + (shade * SHADES - 8) * (1 - (double)percent / 100), percent);
}

static heading heading_of(const heat_map *map)
{
    const cutline_report *report = map->result->reports;
    heading words = {.title = "Confusion matrix"};
    if (map->columns > map->rows)
        snprintf(words.subtitle, sizeof words.subtitle,
                 "The %zu of %s classes with the most errors; percents are of the true class",
                 map->rows, prose_amount((double)report->class_count).text);
    else if (!isnan(report->metrics.threshold))
        snprintf(words.subtitle, sizeof words.subtitle,
                 "At threshold %s; percents are of the true class",
                 prose_exact(report->metrics.threshold).text);
    else
        snprintf(words.subtitle, sizeof words.subtitle, "%s rows; percents are of the true class",
                 prose_amount((double)report->rows).text);
    return words;
}

void draw_confusion(document *out, const evaluation *result)
{
    heat_map map = {.out = out, .result = result};
    choose_classes(&map);
    lay_out(&map);
    double width = map.cell * (double)map.columns, height = map.cell * (double)map.rows;
    double bottom = TOP + height,
           title_y = bottom + 26 + (map.slanted ? map.name_width * 0.87 : 12);
    heading words = heading_of(&map);

    double sheet_width = fmax(ceil(map.left + width + KEY_WIDTH), SHEET_WIDTH);
    sheet_open(out, sheet_width > 1.25 * SHEET_WIDTH ? "confusion wide" : "confusion", &words,
               sheet_width, ceil(title_y + 12));
    draw_cells(&map);
    sheet_frame(out, map.left, width, height, title_y, &(axis){.title = "Predicted class"},
                &(axis){.title = "True class"});
    draw_names(&map, bottom);
    draw_key(out, map.left + width + 12, fmin(height, 400));
    sheet_close(out);
}
