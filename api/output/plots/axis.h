/* A scale, with round numbers to label it. */
#pragma once

#include "api/output/prose.h"

enum { AXIS_MAX_TICKS = 12 };

typedef struct tick {
    double value;
    figure label;
} tick;

typedef struct axis {
    const char *title;
    bool logarithmic;
    double low, high; /* on a logarithmic axis, the logarithms of its ends */
    size_t tick_count;
    tick ticks[AXIS_MAX_TICKS];
} axis;

axis axis_unit(const char *title);

/* For any low <= high, however large or close. */
axis axis_linear(const char *title, double low, double high);

/* For 0 < low < high. */
axis axis_logarithmic(const char *title, double low, double high);

/* How far along the axis `value` lies, held within [0, 1]. */
double axis_share(const axis *scale, double value);
