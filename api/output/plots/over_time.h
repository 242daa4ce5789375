/* The plot of a series. */
#pragma once

#include "api/output/document.h"
#include "api/report/result.h"

void draw_over_time(document *out, const evaluation *result);
