/* Makes a series from tables that come a step, a range or all at once. Each step is evaluated from
 * its own rows, so its numbers are those of a report on them. */
#pragma once

#include "api/series/gather.h"

/* What the limits on a series bound. */
typedef struct series_work {
    double scores, resampled_scores, report_values, numbers;
} series_work;

/* All zero has not begun. The options must outlive it. */
typedef struct series_maker {
    context *ctx;
    const options *chosen;
    time_steps steps;
    /* One for each step. A caller may copy any until series_finish, or put a copy into one that is
     * empty, which is then not evaluated. */
    step_numbers *numbers;
    series_work work; /* so far */
    gathered_series result;
} series_maker;

/* Lays out the steps. `extent` holds all rows, and stands in for a `from` or `to` that is absent.
 */
[[nodiscard]] bool series_begin(series_maker *self, context *ctx, const options *chosen,
                                time_range extent);

/* Evaluates `count` steps from `first` on, and spoils the table's values. It must have every row in
 * steps_range, and may have others. One with no times counts wholly for each step.
 *
 * The table's classes serve all of these steps, and its task decides the headline fields. So a
 * caller with several tables sees that they resolve alike, and gives one even if no step has rows.
 */
[[nodiscard]] bool series_evaluate(series_maker *self, table *rows, size_t first, size_t count);

/* For work that a copy of the maker did. Refuses a total that is past a limit. */
[[nodiscard]] bool series_add_work(context *ctx, series_work *total, const series_work *more);

/* Fills `result`. A step that has no numbers by now is empty. */
[[nodiscard]] bool series_finish(series_maker *self);

void series_free(series_maker *self);
