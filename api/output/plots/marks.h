/* The recommended point and those of `at`, on a plot of one rate against another. */
#pragma once

#include "api/output/plots/series.h"

typedef struct plotted_rate {
    const char *name;
    size_t value, interval;     /* offsets into a point, and into its intervals */
    cutline_target_kind target; /* the one that holds this rate fixed */
} plotted_rate;

extern const plotted_rate FPR, RECALL, PRECISION, ALERT_RATE;

void explain_marks(canvas *plot, const series_list *lines, const plotted_rate *x,
                   const plotted_rate *y);
void draw_marks(const canvas *plot, const series_list *lines, const plotted_rate *x,
                const plotted_rate *y);
