/* A scale, with round numbers to label it. */
#pragma once

#include "api/output/prose.h"

enum { AXIS_MAX_TICKS = 12 };

typedef struct tick {
    double value;
    figure label;
} tick;

typedef enum axis_scale : uint8_t { AXIS_LINEAR, AXIS_LOG, AXIS_LOGIT } axis_scale;

/* The value itself, its logarithm to base 10, or its log-odds. */
double axis_place(axis_scale scale, double value);

typedef struct axis {
    const char *title;
    axis_scale scale;
    double low, high; /* the places of its ends */
    size_t tick_count;
    tick ticks[AXIS_MAX_TICKS];
} axis;

/* The first of 1, 2, 5, 10, 20 and so on that reaches `least`. */
double round_step(double least);

axis axis_unit(const char *title);

/* For any low <= high, however large or close. */
axis axis_linear(const char *title, double low, double high);

/* The same, with at most so many steps between its ticks. */
axis axis_linear_with(const char *title, double low, double high, double steps);

/* For 0 < low < high. */
axis axis_logarithmic(const char *title, double low, double high);

/* For probabilities, between two log-odds. */
axis axis_logit(const char *title, double low, double high);

bool axis_holds(const axis *scale, double value);

/* How far along the axis `value` lies, held within [0, 1]. */
double axis_share(const axis *scale, double value);
