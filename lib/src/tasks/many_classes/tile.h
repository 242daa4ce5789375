/* Some neighbouring classes' columns, each made contiguous. Taking them together reads each cache
 * line of the row-major input once. */
#pragma once

#include "base/rows.h"

typedef struct cl_tile {
    const cutline_data *data;
    cl_range classes;
    char *scores;                        /* or nullptr */
    cutline_label *labels, *predictions; /* multilabel only; the latter may be nullptr */
} cl_tile;

static inline size_t cl_score_size(const cutline_data *data)
{
    return data->scores ? sizeof(double) : sizeof(float);
}

/* Copies the labels of multilabel data, and the other columns that are asked for. */
[[nodiscard]] bool cl_copy_tile(cl_arena *arena, const cutline_data *data, cl_range classes,
                                bool scores, bool predictions, cl_tile *tile);
