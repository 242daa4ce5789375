/* How a batch's columns line up with those of another batch of its run. */
#pragma once

#include "api/batches/manifest.h"

/* For each role, where each of the batch's named columns stands in the other; NULL where none
 * has moved. */
typedef struct alignment {
    uint32_t *places[ROLE_COUNT];
} alignment;

/* Refuses a batch with other roles, widths or names. Either way, free the alignment afterwards. */
[[nodiscard]] bool align(context *ctx, const manifest *batch, const manifest *other,
                         alignment *found);

void alignment_free(context *ctx, alignment *found);
