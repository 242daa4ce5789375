/* Reads the plot that was last rendered as a person would: by the labels on its axes. */
#pragma once

#include "tests/output/rendering.h"

typedef struct xy {
    double x, y;
} xy;

/* Renders the plot, and takes the scales of its axes from their titles and ticks. */
void read_plot(plot_kind plot);

/* 'x' or 'y'. */
axis_scale scale_of(char name);

/* In pixels. */
xy place(double x, double y);

void expect_marker(const char *part, size_t index, double x, double y);
void expect_segment(const char *part, size_t index, xy from, xy to);

/* Of the line that was last read, in pixels. */
extern xy vertices[];
extern size_t vertex_count;

void read_line(size_t index);
bool passes_through(double x, double y);

/* Both read the line first. */
void expect_curve(size_t index, const cutline_curve *curve);
void expect_vertices(const xy *wanted, size_t count);
