/* Chooses a plot, or says why there is none. */
#pragma once

#include "api/output/plots/canvas.h"

/* Draws the plot and returns NULL, or draws nothing and returns why this report has none. */
const char *plot_draw(document *out, const evaluation *result, plot_kind plot);

/* Fails where the plot does not exist for this report, such as ROC without scores. */
[[nodiscard]] bool write_svg(document *out, const evaluation *result, plot_kind plot);
