/* Numbers of the report, for each step of time. */
#pragma once

#include "api/report/field.h"
#include "api/time/steps.h"

typedef struct series_field {
    char *path; /* as cursor_each_number gives it, so it may hold users' text */
    field_unit unit;
    bool of_whole, of_groups;
} series_field;

typedef struct series_warning {
    char *code, *message;
    size_t steps; /* that have it */
} series_warning;

/* A slice is 0 for all rows, or else 1 more than the index of a group. */
typedef struct time_series {
    time_steps steps;
    size_t field_count; /* the first is `rows` */
    series_field *fields;
    size_t group_count;        /* of those that some step has */
    const label *group_labels; /* these three as in an evaluation */
    const label *group_values;
    size_t group_columns;
    double *values; /* by slice, field and step; NaN where undefined */
    size_t warning_count;
    series_warning *warnings;
} time_series;

static inline double *series_values(const time_series *series, size_t slice, size_t index)
{
    return series->values + (slice * series->field_count + index) * series->steps.count;
}

static inline bool series_has(const time_series *series, size_t slice, size_t index)
{
    return slice ? series->fields[index].of_groups : series->fields[index].of_whole;
}

/* A warning's message, after how many steps have it. */
typedef struct warning_text {
    char text[MESSAGE_BYTES + 64];
} warning_text;

warning_text series_warning_text(const time_series *series, size_t index);
