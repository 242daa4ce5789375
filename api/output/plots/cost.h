/* Cost against threshold. */
#pragma once

#include "api/output/plots/series.h"

void draw_cost(canvas *plot, const evaluation *result, const series_list *lines);
