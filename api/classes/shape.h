/* The rule for arrays of any shape: what a case is, and where the classes lie. It moves no data,
 * so any reader can ask it. The first axis always runs over rows, and is left out of shapes. */
#pragma once

#include "api/options/options.h"

constexpr size_t MAX_ROW_AXES = 7;

/* Of one row of a column. A single value has rank 0. */
typedef struct row_shape {
    size_t rank;
    size_t extents[MAX_ROW_AXES];
} row_shape;

typedef struct array_shapes {
    /* NULL for a role that is absent. */
    const row_shape *labels, *scores, *predictions;
    /* Rows differ in length. Then a shape gives its rank, and its last extent if that is the same
     * in all rows, or else 0. */
    bool ragged;
    /* The labels, row-major. A code that no level has is a missing cell. */
    const cutline_label *codes;
    const label_set *levels;
    size_t rows;
} array_shapes;

typedef enum row_meaning : uint8_t {
    ROW_IS_A_CASE,    /* with one value, or one for each class */
    ROW_HOLDS_CASES,  /* such as the tokens of a sentence or the pixels of an image */
    ROW_LISTS_CLASSES /* the set of those that apply, in multilabel */
} row_meaning;

/* For ROW_HOLDS_CASES, a row of scores is (any number) x `classes` x `class_stride` cells. */
typedef struct row_layout {
    row_meaning meaning;
    size_t classes;
    size_t class_stride;
    bool labels_per_class; /* labels and predictions are laid out as the scores are */
} row_layout;

/* Refuses shapes that fit no reading, or two. */
[[nodiscard]] bool find_row_layout(context *ctx, const array_shapes *shapes, const options *chosen,
                                   row_layout *found);

size_t shape_cells(const row_shape *shape);

/* Axes of length 1 count for nothing in these two. */
size_t shape_long_axes(const row_shape *shape);
bool shapes_match(const row_shape *a, const row_shape *b);

/* For a message: "(rows, 4, 3)". */
typedef struct shape_text {
    char text[16 + 22 * MAX_ROW_AXES];
} shape_text;

shape_text describe_shape(const row_shape *shape);
