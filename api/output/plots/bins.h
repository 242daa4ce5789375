/* The library's histogram, whose bins are uneven, as plots need it. */
#pragma once

#include "api/output/plots/axis.h"

/* An axis for the scores of every model: logarithmic or in log-odds if they crowd at an end, and
 * else linear, between round numbers. `bars` is how many bars suit it. */
axis score_axis(const evaluation *result, const char *title, size_t *bars);

constexpr size_t MOST_BARS = 64;

/* The rows with no label come after the two classes. */
constexpr size_t UNLABELLED_SIDE = 2;
constexpr size_t SIDES = 3;

double unlabelled_mass(const cutline_histogram *bins);

typedef struct bar {
    double from, to;    /* as shares of the axis; from < to */
    double low, high;   /* the scores at those ends */
    double mass[SIDES]; /* by label */
} bar;

/* Joins the bins into about `count` bars of even width, and returns how many there are. Each bar
 * ends where a bin does, so its masses are exact. The end bars hold what lies beyond the axis. */
size_t join_bins(const cutline_histogram *bins, const axis *scale, size_t count,
                 bar bars[static MOST_BARS]);

/* What an edge of the histogram calls positive. */
typedef struct edge_walk {
    const cutline_histogram *bins;
    size_t passed;
    double threshold, tp, fp, unlabelled;
} edge_walk;

/* From the fewest alerts to the most; false at the end. */
bool next_edge(edge_walk *at);
