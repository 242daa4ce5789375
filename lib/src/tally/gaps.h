/* A tally for which only the positives are sorted. The negatives are counted into the gaps between
 * them, and each gap becomes one cut. Those are true operating points, and the cuts that are left
 * out lie on straight lines between them. */
#pragma once

#include "tally/tally.h"

/* The scores that are a positive's, over all classes. It may stop once it is past `most`. */
size_t cl_count_positives(const cutline_data *data, size_t most);

/* Pools the scores of all classes, or of those that are `used` if that is not nullptr.
 * A gap's own threshold is not known, so it has that of the next cut. */
[[nodiscard]] bool cl_tally_gaps(cl_arena *arena, const cutline_data *data, const bool *used,
                                 size_t positives, cl_tally *tally);

/* Gives the gap after `cut` its highest score as a threshold. That is all that the thresholds of
 * `cut` itself need. `rows` are binary, and have no masses. */
[[nodiscard]] bool cl_find_next_score(cl_job *job, const cutline_data *rows, size_t cut,
                                      cl_tally *tally);
