/* Results flattened into named numbers, so that any two can be compared in full. */
#pragma once

#include "scenario.h"

/* The path follows the struct's fields, as in "classes.2.curves.roc.x". */
typedef struct figure {
    struct figure *next;
    char path[96];
    size_t count;
    double values[];
} figure;

const figure *report_figures(const cutline_report *report);
const figure *class_figures(const cutline_class *entry);
const figure *point_figures(const cutline_point *point);
const figure *comparison_figures(const cutline_comparison *comparison);

/* Only those whose path holds, or does not hold, one of the space-separated `words`. */
const figure *only(const char *words, const figure *figures);
const figure *without(const char *words, const figure *figures);

/* nullptr if there is none. */
const figure *find_figure(const figure *figures, const char *path);

/* Every expected figure must be among the actual ones, with the same values. */
void check_figures(const figure *actual, const figure *expected, double tolerance);

void check_point(const cutline_point *actual, cutline_point expected);

/* Puts a new figure at the head of a list. */
figure *push_figure(figure **list, const char *path, const double *values, size_t count);
