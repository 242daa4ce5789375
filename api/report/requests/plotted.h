/* What the plots take from a report. */
#pragma once

#include "api/report/path.h"

/* Checks the options of plots, and settles the parts to compute: for an SVG just those of its plot,
 * and for a report that may show any plot, those of all. */
[[nodiscard]] bool plotted_prepare(context *ctx, evaluation *result);

/* The number that the plot of groups shows, in any one report. */
typedef struct plotted_number {
    path steps;
    const char *interval; /* its name among the intervals; "" if it has none */
} plotted_number;

/* The one that `fields` names for an SVG; else AUROC for binary scores, and accuracy otherwise. */
[[nodiscard]] bool plotted_number_of(context *ctx, const evaluation *result, plotted_number *found);
