/* Which lines a plot shows: one for each model, group or class, and their summary. */
#pragma once

#include "api/output/plots/canvas.h"

typedef struct series {
    const char *name; /* NULL for the faint lines that stand for a crowd */
    const pen *ink;
    cutline_curves curves;
    double auroc, auprc, ece, positives, negatives;
    const cutline_intervals *intervals;        /* may be NULL */
    const cutline_recommendation *recommended; /* NULL for an average */
    const cutline_target_point *points;
    size_t point_count;      /* of those that are marked */
    double false_alarm_cost; /* the unit of the cost table */
} series;

enum { MAX_NAMED_SERIES = 12, MAX_FAINT_SERIES = 26, MAX_MARKED_POINTS = 9 };

/* In drawing order, and each has the plot's curve. Past MAX_NAMED_SERIES, the few with the lowest
 * AUROC are named and an even sample of the others is faint, so the work stays bounded. */
typedef struct series_list {
    size_t count;
    series items[MAX_NAMED_SERIES + MAX_FAINT_SERIES + 2];
    bool grouped;     /* the lines cover different rows */
    bool alone;       /* one binary classifier */
    const char *noun; /* "models", "groups" or "classes" */
    size_t members;   /* how many of those the report has */
    size_t drawable;  /* how many have the curve */
    size_t faint, named;
} series_list;

void series_choose(const evaluation *result, plot_kind plot, series_list *lines);
