/* The plots that have the score along the bottom. The first two are of one binary classifier. */
#pragma once

#include "api/output/plots/series.h"

void draw_histogram(canvas *plot, const evaluation *result, const series_list *lines);
void draw_thresholds(canvas *plot, const evaluation *result, const series_list *lines);
void draw_net_benefit(canvas *plot, const evaluation *result, const series_list *lines);
void draw_calibration(canvas *plot, const evaluation *result, const series_list *lines);
