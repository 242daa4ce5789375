/* The plots, for the SVG and HTML writers. */
#pragma once

#include "api/output/series.h"

/* Draws the plot and returns NULL, or draws nothing and returns why this report has none. */
const char *plot_draw(document *out, const evaluation *result, plot_kind plot);

/* ---- Shared by the files that draw them ----------------------------------------------------- */

extern const pen GUIDE_PEN, CUT_PEN;

/* Adds the entry for the point where a threshold cuts the curve. */
void explain_threshold(canvas *plot, symbol look, const char *name, double threshold);

/* Adds an entry for each named line, with the value that `describe` prints, then one for the
 * faint lines. */
void explain_series(canvas *plot, const series_list *lines,
                    void (*describe)(legend_entry *entry, const series *line));

void draw_cost(canvas *plot, const evaluation *result, const series_list *lines);
void draw_confusion(document *out, const evaluation *result);
