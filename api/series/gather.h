/* Lays the numbers of all steps side by side. */
#pragma once

#include "api/evaluation/slices.h"
#include "api/report/time_series.h"
#include "api/series/step_numbers.h"

/* All zero is empty. */
typedef struct gathered_series {
    time_series series;
    table groups; /* a row for each, in order of arrival; it owns their labels */
    group_list ordered;
} gathered_series;

/* Takes an item of `numbers` for each step. Free the result, after a failure too. */
[[nodiscard]] bool series_gather(context *ctx, const time_steps *steps, const step_numbers *numbers,
                                 gathered_series *made);
void gathered_series_free(context *ctx, gathered_series *made);
