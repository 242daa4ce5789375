/* One number of each group as a dot on its interval, the worst first. */
#pragma once

#include "api/output/plots/canvas.h"

/* Draws the plot and returns NULL, or draws nothing and returns why. */
const char *draw_groups(document *out, const evaluation *result);
