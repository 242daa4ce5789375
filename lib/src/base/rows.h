/* Reading the caller's columns. */
#pragma once

#include "base/lanes.h"
#include "base/processor.h"

#include <math.h>

static inline bool cl_has_scores(const cutline_data *data)
{
    return data->scores || data->scores_f32;
}

/* Adding zero turns -0 into 0. */
static inline double cl_score(const cutline_data *data, size_t cell)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): callers know that there are scores
    return (data->scores ? data->scores[cell] : data->scores_f32[cell]) + 0.0;
}

/* Loops over a copy of this many scores need not ask for their type, and stay in cache. */
constexpr size_t CL_BATCH = 64;

static inline void cl_copy_scores(const cutline_data *data, size_t first, size_t count,
                                  double *restrict scores)
{
    /* As one loop, Clang makes masked loads from both columns, and those from nullptr are slow. */
    const double *wide = data->scores;
    const float *narrow = data->scores_f32;
    if (wide) {
        cl_prefetch_ahead(wide + first, CL_BATCH * sizeof *wide);
        for (size_t i = 0; i < count; i++)
            scores[i] = wide[first + i] + 0.0;
    } else {
        cl_prefetch_ahead(narrow + first, CL_BATCH * sizeof *narrow);
        for (size_t i = 0; i < count; i++)
            scores[i] = narrow[first + i] + 0.0;
    }
}

/* A bit for each flag, which is 0 or 1. One product gathers eight of them in its top byte. */
static inline uint64_t cl_flags_as_bits(const uint8_t flags[CL_BATCH])
{
    constexpr uint64_t GATHER =
        __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 0x0102040810204080 : 0x8040201008040201;
    uint64_t bits = 0;
    for (size_t first = 0; first < CL_BATCH; first += sizeof(uint64_t)) {
        uint64_t eight;
        memcpy(&eight, flags + first, sizeof eight);
        bits |= eight * GATHER >> 56 << first;
    }
    return bits;
}

/* The score that lies `offset` cells after each of four. */
static inline cl_lanes cl_scores_at(const cutline_data *data, const size_t cells[CL_LANES],
                                    size_t offset)
{
#define FOUR(scores) (scores)[cells[0]], (scores)[cells[1]], (scores)[cells[2]], (scores)[cells[3]]
    typedef float narrow_lanes [[gnu::vector_size(CL_LANES * sizeof(float))]];
    return data->scores
               ? (cl_lanes){FOUR(data->scores + offset)}
               : __builtin_convertvector((narrow_lanes){FOUR(data->scores_f32 + offset)}, cl_lanes);
#undef FOUR
}

/* The highest of some neighbouring scores that are below `limit`; -infinity if none is. */
static inline double cl_highest_below(const cutline_data *data, cl_range cells, double limit)
{
    double highest[CL_BATCH], result = -INFINITY;
    for (size_t i = 0; i < CL_BATCH; i++)
        highest[i] = -INFINITY;
    for (size_t first = cells.from; first < cells.to; first += CL_BATCH) {
        const size_t count = cl_min(CL_BATCH, cells.to - first);
        double scores[CL_BATCH];
        cl_copy_scores(data, first, count, scores);
        for (size_t i = 0; i < count; i++) {
            const double below = scores[i] < limit ? scores[i] : -INFINITY;
            highest[i] = below > highest[i] ? below : highest[i];
        }
    }
    for (size_t i = 0; i < CL_BATCH; i += CL_LANES)
        result = cl_max_lane(cl_lanes_at(highest + i), result);
    return result;
}

static inline double cl_weight(const cutline_data *data, size_t row)
{
    return data->weights ? data->weights[row] : 1;
}

static inline double cl_cases(const cutline_data *data, size_t row)
{
    return data->counts ? data->counts[row] : 1;
}

static inline bool cl_has_masses(const cutline_data *data)
{
    return data->weights || data->counts;
}

/* What a row adds to a confusion matrix. Rows of mass 0 count as absent. */
static inline double cl_mass(const cutline_data *data, size_t row)
{
    return cl_weight(data, row) * cl_cases(data, row);
}

static inline void cl_copy_masses(const cutline_data *data, size_t first, size_t count,
                                  double *restrict masses)
{
    const cutline_data source = {.weights = data->weights, .counts = data->counts};
    if (cl_has_masses(data))
        cl_prefetch_ahead((data->weights ? data->weights : data->counts) + first,
                          CL_BATCH * sizeof(double));
    for (size_t i = 0; i < count; i++)
        masses[i] = cl_mass(&source, first + i);
}

/* What a row adds to a variance: its weight is squared, its count is not. */
static inline double cl_square(const cutline_data *data, size_t row)
{
    return cl_weight(data, row) * cl_mass(data, row);
}

/* The sums of masses and of squares over some rows. */
typedef struct cl_sums {
    double mass, squares;
} cl_sums;

static inline cl_sums cl_sums_added(cl_sums a, cl_sums b)
{
    return (cl_sums){a.mass + b.mass, a.squares + b.squares};
}

static inline void cl_add_row(cl_sums *sums, const cutline_data *data, size_t row)
{
    *sums = cl_sums_added(*sums, (cl_sums){cl_mass(data, row), cl_square(data, row)});
}

static inline size_t cl_score_width(const cutline_data *data)
{
    return data->task == CUTLINE_BINARY ? 1 : data->classes;
}

static inline size_t cl_label_width(const cutline_data *data)
{
    return data->task == CUTLINE_MULTILABEL ? data->classes : 1;
}

static inline size_t cl_score_count(const cutline_data *data)
{
    return data->rows * cl_score_width(data);
}

/* The class with the highest score in a row; of several, the first. */
static inline size_t cl_arg_max(const cutline_data *data, size_t row)
{
    const size_t first = row * data->classes;
    size_t best = 0;
    if (data->classes > CL_BATCH) {
        const double top =
            cl_highest_below(data, (cl_range){first, first + data->classes}, INFINITY);
        while (cl_score(data, first + best) < top)
            best++;
        return best;
    }
    double highest = -INFINITY;
    for (size_t k = 0; k < data->classes; k++) {
        double score = cl_score(data, first + k);
        best = score > highest ? k : best;
        highest = score > highest ? score : highest;
    }
    return best;
}

/* Into how many parts a pass over all rows is cut. */
static inline size_t cl_row_parts(const cutline_data *data)
{
    return cl_part_count(cl_score_count(data), CL_PARALLEL_WORK);
}

/* A copy with row i moved to places[i], and no groups. */
[[nodiscard]] bool cl_reorder_rows(cl_arena *arena, const cutline_data *data,
                                   const uint32_t *places, cutline_data *reordered);

/* Points `data` at a copy of its scores with the other sign. */
[[nodiscard]] bool cl_negate_scores(cl_arena *arena, cutline_data *data);

/* Some neighbouring rows, with no groups. */
cutline_data cl_slice_rows(const cutline_data *data, cl_range rows);
