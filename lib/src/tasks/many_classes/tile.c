#include "tasks/many_classes/tile.h"

#include <stdcountof.h>
#include <string.h>

static constexpr size_t BLOCK_ROWS = 32;

/* As wide as every processor's vectors. */
typedef uint16_t strip [[gnu::vector_size(16)]];
typedef uint32_t strip_of_4 [[gnu::vector_size(sizeof(strip))]];
typedef uint64_t strip_of_2 [[gnu::vector_size(sizeof(strip))]];

/* Takes cells of `size` bytes from `a` and `b` in turn. */
static inline void interleave(strip a, strip b, size_t size, strip to[2])
{
    if (size == sizeof(uint16_t)) {
        to[0] = __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
        to[1] = __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
    } else if (size == sizeof(uint32_t)) {
        to[0] = (strip)__builtin_shufflevector((strip_of_4)a, (strip_of_4)b, 0, 4, 1, 5);
        to[1] = (strip)__builtin_shufflevector((strip_of_4)a, (strip_of_4)b, 2, 6, 3, 7);
    } else {
        to[0] = (strip)__builtin_shufflevector((strip_of_2)a, (strip_of_2)b, 0, 2);
        to[1] = (strip)__builtin_shufflevector((strip_of_2)a, (strip_of_2)b, 1, 3);
    }
}

/* Of as many rows as a strip has cells. Strides are in bytes. */
[[gnu::always_inline]] static inline void
transpose_square(char *to, size_t to_stride, const char *from, size_t from_stride, size_t size)
{
    const size_t side = sizeof(strip) / size;
    strip held[sizeof(strip) / sizeof(uint16_t)], next[countof(held)];
    for (size_t i = 0; i < side; i++)
        memcpy(&held[i], from + i * from_stride, sizeof(strip));
    for (size_t done = 1; done < side; done *= 2) {
        for (size_t i = 0; i < side / 2; i++)
            interleave(held[i], held[i + side / 2], size, next + 2 * i);
        for (size_t i = 0; i < side; i++)
            held[i] = next[i];
    }
    for (size_t i = 0; i < side; i++)
        memcpy(to + i * to_stride, &held[i], sizeof(strip));
}

/* A block of rows at a time, so that each cache line of a column is written at once. */
[[gnu::always_inline]] static inline void transpose(const cl_tile *tile, cl_range rows,
                                                    void *restrict to, const void *restrict from,
                                                    size_t size)
{
    const size_t height = tile->data->rows, stride = tile->data->classes * size;
    const size_t width = tile->classes.to - tile->classes.from, side = sizeof(strip) / size;
    for (size_t first = rows.from; to && first < rows.to; first += BLOCK_ROWS) {
        const size_t count = cl_min(BLOCK_ROWS, rows.to - first);
        const char *corner = (const char *)from + first * stride + tile->classes.from * size;
        char *top = (char *)to + first * size;
        /* Rows lie too far apart for the processor to foresee. */
        for (size_t i = BLOCK_ROWS; i < cl_min(2 * BLOCK_ROWS, height - first); i++) {
            for (size_t byte = 0; byte < width * size; byte += CL_CACHE_LINE)
                __builtin_prefetch(corner + i * stride + byte);
            __builtin_prefetch(corner + i * stride + (width - 1) * size);
        }
        const bool in_squares = count == BLOCK_ROWS && width >= side;
        for (size_t next = 0; in_squares && next < width; next += side) {
            const size_t k = cl_min(next, width - side); /* the last may overlap */
            for (size_t i = 0; i < BLOCK_ROWS; i += side)
                transpose_square(top + (k * height + i) * size, height * size,
                                 corner + i * stride + k * size, stride, size);
        }
        for (size_t k = 0; !in_squares && k < width; k++)
#pragma GCC unroll 8
            for (size_t i = 0; i < count; i++)
                memcpy(top + (k * height + i) * size, corner + i * stride + k * size, size);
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
