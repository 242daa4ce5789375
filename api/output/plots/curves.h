/* The plots that lie in the unit square. */
#pragma once

#include "api/output/plots/series.h"

void draw_roc(canvas *plot, const evaluation *result, const series_list *lines);
void draw_pr(canvas *plot, const evaluation *result, const series_list *lines);
void draw_calibration(canvas *plot, const evaluation *result, const series_list *lines);
