/* Chooses ticks, and places values along an axis. */
#include "api/output/plots/axis.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 7, USUAL_DIGITS = 6, LONG_LABEL_DIGITS = 8 };

static void add_tick(axis *scale, double value, const char *format, int digits)
{
    if (scale->tick_count == AXIS_MAX_TICKS)
        return;
    tick *added = &scale->ticks[scale->tick_count++];
    added->value = value;
    snprintf(added->label.text, sizeof added->label.text, format, value < 0 ? "−" : "", digits,
             fabs(value));
}

axis axis_unit(const char *title)
{
    axis scale = {.title = title, .high = 1};
    for (int fifths = 0; fifths <= 5; fifths++)
        add_tick(&scale, fifths / 5.0, "%s%.*f", 1);
    return scale;
}

double round_step(double least)
{
    double unit = pow(10, floor(log10(least)));
    least *= 1 - 1e-12;
    return unit * (least <= unit ? 1 : least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10);
}

axis axis_linear(const char *title, double low, double high)
{
    return axis_linear_with(title, low, high, STEPS);
}

axis axis_linear_with(const char *title, double low, double high, double steps)
{
    axis scale = {.title = title, .low = fmax(low, -DBL_MAX), .high = fmin(high, DBL_MAX)};
    double step = round_step(scale.high / steps - scale.low / steps);
    double digits = ceil(log10(fmax(fabs(scale.low), fabs(scale.high)) / step)) + 1;
    if (!(digits < LONG_LABEL_DIGITS)) { /* only two such labels fit */
        int shown = (int)fmin(digits + 1, DBL_DECIMAL_DIG);
        add_tick(&scale, scale.low, "%s%.*g", shown);
        if (scale.high > scale.low)
            add_tick(&scale, scale.high, "%s%.*g", shown);
        return scale;
    }
    long last = lrint(floor(scale.high / step + 1e-9));
    for (long multiple = lrint(ceil(scale.low / step - 1e-9)); multiple <= last; multiple++)
        add_tick(&scale, (double)multiple * step, "%s%.*g", (int)fmax(digits, USUAL_DIGITS));
    return scale;
}

axis axis_logarithmic(const char *title, double low, double high)
{
    static const double multiples[] = {1, 2, 5};
    high = fmin(high, DBL_MAX);
    axis scale = {.title = title, .scale = AXIS_LOG, .low = log10(low), .high = log10(high)};
    double decades = scale.high - scale.low;
    int stride = (int)ceil(decades / STEPS);
    for (int power = (int)floor(scale.low); stride > 0 && power <= scale.high; power += stride)
        for (size_t i = 0; i < (decades < 2.7 ? 3 : 1); i++) {
            double value = multiples[i] * pow(10, power);
            if (value >= low && value <= high)
                add_tick(&scale, value, "%s%.*g", USUAL_DIGITS);
        }
    if (scale.tick_count == 0) {
        add_tick(&scale, low, "%s%.*g", USUAL_DIGITS);
        add_tick(&scale, high, "%s%.*g", USUAL_DIGITS);
    }
    return scale;
}

/* The ticks are 0.5, and so many zeros or nines on either side. */
axis axis_logit(const char *title, double low, double high)
{
    constexpr int MOST_NINES = 4;
    axis scale = {.title = title, .scale = AXIS_LOGIT, .low = low, .high = high};
    const int stride = (int)ceil((high - low) / M_LN10 / STEPS);
    for (int nines = (int)ceil(low / M_LN10 / stride) * stride; nines <= DBL_DIG; nines += stride) {
        const double rest = pow(10, -abs(nines));
        const double value = nines == 0 ? 0.5 : nines < 0 ? rest : 1 - rest;
        if (!axis_holds(&scale, value) || scale.tick_count == AXIS_MAX_TICKS)
            continue;
        add_tick(&scale, value, "%s%.*g", USUAL_DIGITS);
        if (nines > MOST_NINES)
            snprintf(scale.ticks[scale.tick_count - 1].label.text, sizeof(figure), "1−%g", rest);
    }
    return scale;
}

double axis_place(axis_scale scale, double value)
{
    if (scale == AXIS_LINEAR)
        return value;
    if (value <= 0)
        return -INFINITY;
    return scale == AXIS_LOG ? log10(value) : value >= 1 ? INFINITY : log(value / (1 - value));
}

/* In halves, since the whole span may overflow. */
static double unbounded_share(const axis *scale, double value)
{
    return (axis_place(scale->scale, value) / 2 - scale->low / 2) /
           (scale->high / 2 - scale->low / 2);
}

bool axis_holds(const axis *scale, double value)
{
    return !(fabs(unbounded_share(scale, value) - 0.5) > 0.5 + 1e-9);
}

double axis_share(const axis *scale, double value)
{
    const double share = unbounded_share(scale, value);
    return share > 1 ? 1 : share > 0 ? share : 0;
}
