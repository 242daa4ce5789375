#include "tasks/many_classes/tile.h"

#include <string.h>

static constexpr size_t BLOCK_ROWS = 32;

/* A block of rows at a time, so that each cache line of a column is written at once. */
static inline void transpose(const cl_tile *tile, cl_range rows, void *restrict to,
                             const void *restrict from, size_t size)
{
    const size_t height = tile->data->rows, stride = tile->data->classes * size;
    const size_t width = tile->classes.to - tile->classes.from;
    for (size_t first = rows.from; to && first < rows.to; first += BLOCK_ROWS) {
        const size_t count = cl_min(BLOCK_ROWS, rows.to - first);
        const char *corner = (const char *)from + first * stride + tile->classes.from * size;
        /* Rows lie too far apart for the processor to foresee. */
        for (size_t i = BLOCK_ROWS; i < cl_min(2 * BLOCK_ROWS, height - first); i++) {
            __builtin_prefetch(corner + i * stride);
            __builtin_prefetch(corner + i * stride + (width - 1) * size);
        }
        for (size_t k = 0; k < width; k++) {
            char *column = (char *)to + (k * height + first) * size;
#pragma GCC unroll 8
            for (size_t i = 0; i < count; i++)
                memcpy(column + i * size, corner + i * stride + k * size, size);
        }
    }
}

static void fill_part(void *argument, size_t part)
{
    const cl_tile *tile = argument;
    const cutline_data *data = tile->data;
    const cl_range rows = cl_part(data->rows, cl_row_parts(data), part);
    if (data->scores)
        transpose(tile, rows, tile->scores, data->scores, sizeof(double));
    else
        transpose(tile, rows, tile->scores, data->scores_f32, sizeof(float));
    transpose(tile, rows, tile->labels, data->labels, sizeof(cutline_label));
    transpose(tile, rows, tile->predictions, data->predictions, sizeof(cutline_label));
}

bool cl_copy_tile(cl_arena *arena, const cutline_data *data, cl_range classes, bool scores,
                  bool predictions, cl_tile *tile)
{
    const size_t cells = data->rows * (classes.to - classes.from);
    const bool multilabel = data->task == CUTLINE_MULTILABEL;
    *tile = (cl_tile){data, classes, scores ? cl_take(arena, cells, cl_score_size(data)) : nullptr,
                      multilabel ? cl_take(arena, cells, sizeof(cutline_label)) : nullptr,
                      multilabel && predictions ? cl_take(arena, cells, sizeof(cutline_label))
                                                : nullptr};
    return cl_run(arena->job, cl_row_parts(data), cells, fill_part, tile);
}
