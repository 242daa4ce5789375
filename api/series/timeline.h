/* A table's rows in such an order that those of each step lie together, even where steps overlap.
 */
#pragma once

#include "api/table/table.h"
#include "api/time/steps.h"

/* The ends of all steps cut time into spans. Span s ends at edges[s], and the last one never. */
typedef struct timeline {
    size_t edge_count;
    double *edges;
    size_t *starts;          /* the first row of each span, and then the number of rows */
    table rows;              /* a copy of the table's own members, which it does not own */
    void *moved[ROLE_COUNT]; /* cells that had to be put in order */
    double *moved_repeats;
} timeline;

/* For `count` steps from `first` on. A table with no times lies wholly in each of them. Free the
 * timeline, after a failure too. */
[[nodiscard]] bool timeline_make(context *ctx, const table *batch, const time_steps *steps,
                                 size_t first, size_t count, timeline *made);
void timeline_free(context *ctx, timeline *made);

/* The rows of one of those steps, as a table that owns nothing and has no times. */
table timeline_rows(const timeline *made, time_range range);
