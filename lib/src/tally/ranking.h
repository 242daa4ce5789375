/* Scores that were sorted once, to be tallied again and again with other masses. */
#pragma once

#include "tally/tally.h"

typedef struct cl_ranking {
    const uint32_t *order; /* the rows, from the highest score down */
    const double *score;   /* of each of those, and then NaN */
} cl_ranking;

/* Reads only the scores of binary `data`. */
[[nodiscard]] bool cl_rank(cl_arena *arena, const cutline_data *data, cl_ranking *ranking);

/* As cl_tally_rows, but with no sort where `ranking` is that of the scores and not nullptr. */
[[nodiscard]] bool cl_tally_ranked(cl_arena *arena, const cl_ranking *ranking,
                                   const cutline_data *data, cl_tally *tally);
