/* Cuts a series into stretches of steps, each of which is evaluated from one table. The cuts follow
 * from the nearby batches alone, so a new batch leaves the other stretches as they were. */
#pragma once

#include "api/time/steps.h"
#include "server/runs/merge.h"

typedef struct stretch {
    size_t first, count; /* of the steps */
    run_part part;       /* the batches that reach into them, in the order of the run's list */
} stretch;

/* All zero is empty. */
typedef struct stretch_list {
    size_t count;
    stretch *items;
    stored_batch *batches; /* those of all stretches, whose names are borrowed */
} stretch_list;

/* A stretch has more than about `most_rows` only where its steps cannot do with fewer. Free the
 * list, after a failure too. */
[[nodiscard]] bool stretches_plan(context *ctx, const time_steps *steps, const batch_list *batches,
                                  double most_rows, stretch_list *made);
void stretch_list_free(context *ctx, stretch_list *list);
