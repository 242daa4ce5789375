/* Moves cells from one set of labels to another. */
#pragma once

#include "api/table/label.h"

/* Cells that hold indices into a set of labels, as uint16_t or uint32_t. */
typedef struct label_cells {
    void *codes;
    size_t count;
    size_t code_size;
} label_cells;

/* Replaces each code by map[code]. The map has `labels` entries, and every code is below that. */
void relabel_by_map(label_cells cells, const uint32_t *map, size_t labels);

/* Renumbers cells that index `from`, so that they index `into`. That gains the labels that some
 * cell has, in their order in `from`. Every code must be below from->count. */
[[nodiscard]] bool relabel(context *ctx, label_cells cells, const label_set *from, label_set *into);

/* Whether every code is below `labels`, for cells that come from outside. */
bool label_cells_are_below(label_cells cells, size_t labels);
