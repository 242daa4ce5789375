/* What plots are drawn with: a sheet, a square frame with axes, lines, markers and a legend.
 * Looks are set by attributes alone, which every SVG viewer reads and any style sheet overrides. */
#pragma once

#include "api/output/plots/axis.h"

enum { SHEET_WIDTH = 440, HEADING_HEIGHT = 52 };

typedef struct heading {
    const char *title;
    char subtitle[256];
} heading;

/* Opens the <svg> element with a background and the heading; `name` becomes its class. */
void sheet_open(document *out, const char *name, const heading *words, double width, double height);
void sheet_close(document *out);

/* A box just below the heading, with the titles of its axes. For the page, it also has each axis's
 * scale and the places of its ends, such as data-x="log -4 0". */
void sheet_frame(document *out, double left, double width, double height, double x_title_y,
                 const axis *x, const axis *y);

typedef struct pen {
    const char *colour, *dashes;
    double width, opacity;
} pen;

typedef enum symbol { SYMBOL_LINE, SYMBOL_DOT, SYMBOL_RING, SYMBOL_BAR } symbol;

typedef struct legend_entry {
    symbol look;
    const pen *ink;
    const char *name; /* NULL for `made_name` */
    char made_name[64];
    char value[96];
    const char *part; /* the value's class, by which the page finds it; or NULL */
} legend_entry;

enum { LEGEND_MAX_ENTRIES = 24 };

/* Fill in everything, open it, draw, and close it. The legend lies below the frame. */
typedef struct canvas {
    document *out;
    const char *name;
    heading words;
    struct {
        double left, width, height;
    } frame; /* in pixels; all 0 for the usual square */
    axis x, y;
    size_t legend_count;
    legend_entry legend[LEGEND_MAX_ENTRIES];
} canvas;

/* Adds an entry whose value is formatted as by printf, and returns it. */
[[gnu::format(printf, 5, 6)]]
legend_entry *canvas_explain(canvas *plot, symbol look, const pen *ink, const char *name,
                             const char *format, ...);

void canvas_open(canvas *plot);
void canvas_close(const canvas *plot);

/* In these, x and y are in the axes' units, and `part` becomes the element's class. */
void canvas_line(const canvas *plot, const char *part, const pen *ink, double y_left,
                 double y_right);
void canvas_segment(const canvas *plot, const char *part, const pen *ink, double x1, double y1,
                    double x2, double y2);
void canvas_upright(const canvas *plot, const char *part, const pen *ink, double x);
void canvas_diagonal(const canvas *plot, const char *part, const pen *ink);

/* A user's name left of the frame, and a value right of it. */
void canvas_row(const canvas *plot, double y, const char *name, const char *value);

/* Where y is undefined the marker is written but hidden, for the page's slider to move. */
void canvas_marker(const canvas *plot, const char *part, symbol look, const pen *ink, double x,
                   double y);

/* These two take shares of the frame. `tooltip` may be NULL, and a number stands beside its place.
 */
void canvas_bar(const canvas *plot, const char *part, const pen *ink, double left, double right,
                double top, const char *tooltip);
void canvas_number(const canvas *plot, size_t number, double x, double y);

/* A line through a point, from edge to edge. */
void canvas_tangent(const canvas *plot, const pen *ink, double x, double y, double slope);

/* A curve being drawn. Points too close to the last one to be seen are left out. */
typedef struct trace {
    const canvas *plot;
    double resolution;
    double x, y;             /* the last point given, in pixels */
    double drawn_x, drawn_y; /* the last one written */
} trace;

trace trace_begin(const canvas *plot, const pen *ink);
void trace_to(trace *line, double x, double y);

/* Along a straight line in the axes' units, which a logarithmic x bends. */
void trace_straight(trace *line, double from_x, double from_y, double x, double y);
void trace_end(trace *line);
