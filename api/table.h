/* The columns of one batch, by role: what every reader makes, whatever the format.
 * All columns have `rows` rows, none is missing a value, and all numbers are finite. */
#pragma once

#include "api/label.h"

typedef enum role {
    ROLE_LABELS,
    ROLE_SCORES,
    ROLE_PREDICTIONS,
    ROLE_WEIGHTS,
    ROLE_COUNTS,
    ROLE_GROUPS,
    ROLE_COUNT
} role;

typedef struct name_list {
    size_t count;
    char **items;
} name_list;

/* Labels or predictions. */
typedef struct class_column {
    size_t width;         /* 0 if absent; above 1 for rows of labels */
    cutline_label *codes; /* rows x width indices into `values` */
    label_set values;     /* may hold labels that no row has */
} class_column;

typedef struct score_column {
    size_t width;      /* 0 if absent */
    double *values;    /* rows x width, or NULL where `values_f32` holds them */
    float *values_f32; /* scores that came as 32 bits or fewer */
    bool named;        /* each of the `width` columns has its name in sources[ROLE_SCORES] */
} score_column;

typedef struct table {
    size_t rows;
    size_t rows_dropped; /* under missing=drop */
    class_column labels, predictions;
    score_column scores; /* in a comparison, one named column per model */
    double *weights;     /* NULL if absent; 0 or more */
    double *counts;      /* NULL if absent; whole numbers, 0 or more */
    uint32_t *groups;    /* NULL if absent; indices into `group_values` */
    label_set group_values;
    name_list sources[ROLE_COUNT]; /* the input's columns that fill each role */
    name_list ignored;
} table;

void name_list_free(context *ctx, name_list *names);

/* Frees the columns and leaves an empty table, which is all zero. */
void table_free(context *ctx, table *batch);
