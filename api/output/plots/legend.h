/* The pens and legend entries that several plots share. */
#pragma once

#include "api/output/plots/series.h"

extern const pen GUIDE_PEN, CUT_PEN;

/* Adds the entry for the point where a threshold cuts the curve. */
void explain_threshold(canvas *plot, symbol look, const char *name, figure threshold);

/* Adds an entry for each named line, with the value that `describe` prints, then one for the
 * faint lines. */
void explain_series(canvas *plot, const series_list *lines,
                    void (*describe)(legend_entry *entry, const series *line));
