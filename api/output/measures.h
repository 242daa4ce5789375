/* The numbers that reports for people show, with their headings. */
#pragma once

#include "api/output/prose.h"

typedef struct measure {
    const char *heading;
    size_t offset;
    figure (*format)(double value);
    size_t interval; /* INTERVAL(member), or 0 for none */
    bool detail;     /* left out where room is short */
} measure;

#define INTERVAL(member) (1 + offsetof(cutline_intervals, member))

/* Each list ends with an empty measure. */
extern const measure score_measures[];   /* of a cutline_report: what needs no threshold */
extern const measure overall_measures[]; /* of a cutline_report: its calls, over all classes */
extern const measure point_measures[];   /* of a cutline_point; the threshold is first */

double measure_value(const measure *what, const void *holder);

/* NaN where the measure has none, or `intervals` is NULL. */
cutline_interval measure_interval(const measure *what, const cutline_intervals *intervals);

/* True for F-beta where it would only repeat F1. */
bool measure_is_redundant(const measure *what, const evaluation *result);
