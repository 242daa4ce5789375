/* The confusion matrix, as a heat map. */
#pragma once

#include "api/output/plots/canvas.h"

void draw_confusion(document *out, const evaluation *result);
