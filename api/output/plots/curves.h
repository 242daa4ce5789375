/* The plots of one rate against another. */
#pragma once

#include "api/output/plots/series.h"

void draw_roc(canvas *plot, const evaluation *result, const series_list *lines);
void draw_pr(canvas *plot, const evaluation *result, const series_list *lines);
void draw_gains(canvas *plot, const evaluation *result, const series_list *lines);
