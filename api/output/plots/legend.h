/* The pens and legend entries that several plots share. */
#pragma once

#include "api/output/plots/series.h"

extern const pen GUIDE_PEN, CUT_PEN;

/* Adds the entry for the point where a threshold cuts the curve. */
void explain_threshold(canvas *plot, symbol look, const char *name, figure threshold);

/* Adds the entry for one of a line's points, with its number and its target. */
legend_entry *explain_point(canvas *plot, symbol look, const pen *ink, const series *line,
                            size_t index);

/* Adds an entry for each named line, with the value that `describe` prints unless it is NULL, then
 * one for the faint lines. */
void explain_series(canvas *plot, const series_list *lines,
                    void (*describe)(legend_entry *entry, const series *line));
