/* Joins batches into one table, as if all their rows had come in one body. Stored runs, packed
 * bodies and accumulators all merge through it. */
#pragma once

#include "api/batches/manifest.h"
#include "api/time/calendar.h"

typedef enum merged_times : uint8_t {
    MERGE_TIMES_AS_SENT, /* every batch has them, or none */
    MERGE_NO_TIMES,
    MERGE_WITH_BATCH_TIME /* rows that have no time take `batch_time` */
} merged_times;

/* Start with the first six members. Free `merged` after a failure, too. */
typedef struct merger {
    context *ctx;
    table *merged;    /* its `rows` are those appended so far */
    size_t most_rows; /* of all the batches, as they are held */
    merged_times times;
    bool with_ids;          /* where any batch has them */
    const manifest *layout; /* stands in for the first batch in naming the columns; may be NULL */
    instant batch_time;     /* of the batch that is appended next */
    manifest first;         /* gives the columns their names and order */
    dictionary ignored;     /* the names in merged->ignored */
    size_t ignored_capacity, text_capacity;
} merger;

/* Copies the cells of one of a batch's columns, as its manifest describes them. */
typedef bool column_source(void *argument, role which, void *cells);

/* A batch that does not line up with the first is MANIFEST_FAILED, with PROBLEM_BATCH_MISMATCH. */
[[nodiscard]] manifest_status merger_append(merger *self, const manifest *batch,
                                            column_source *read, void *argument);

/* Raises `most_rows` to `rows` or more, unless it is that already. Not for use `with_ids`. */
[[nodiscard]] bool merger_reserve(merger *self, size_t rows);

/* Of the rows from `first` on, removes those whose times lie outside the range. */
[[nodiscard]] bool merger_keep_range(merger *self, size_t first, time_range range);

void merger_free(merger *self);
