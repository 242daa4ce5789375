/* The columns of one batch, by role: what every reader makes, whatever the format.
 * All columns have `rows` rows, none is missing a value, and all numbers are finite. */
#pragma once

#include "api/table/label.h"
#include "api/table/role.h"

typedef struct name_list {
    size_t count;
    char **items;
} name_list;

/* All zero is an absent column. */
// NOLINTNEXTLINE(bugprone-tagged-union-member-count): the role tells which member holds the cells
typedef struct table_column {
    size_t width; /* cells in a row */
    size_t cell_size;
    cutline_score_type sent_as; /* where the input says that its numbers were narrower */
    union {                     /* rows x width cells, of the role's kind */
        void *cells;
        double *numbers;
        float *floats;        /* in place of `numbers`, where has_floats says so */
        cutline_label *codes; /* classes, as indices into `levels` */
        uint32_t *categories; /* the same */
    };
    /* Where `cells` are a caller's, which must not change: unused room for a copy. Else NULL. */
    void *room;
    label_set levels;  /* may hold labels that no row has */
    name_list sources; /* the input's columns that fill it */
    bool named;        /* each of the `width` cells comes from a source that was chosen by name */
} table_column;

typedef struct table {
    size_t rows;
    size_t rows_dropped; /* under missing=drop */
    size_t rows_ignored; /* by ignore_label, once the classes are resolved */
    union {              /* columns[ROLE_SCORES] is also `scores` */
        table_column columns[ROLE_COUNT];
        struct {
#define X(NAME, name, ...) table_column name;
            ROLES(X)
#undef X
        };
    };
    name_list ignored;
    double *repeats; /* where rows were condensed: how many that were sent each stands for */
} table;

void name_list_free(context *ctx, name_list *names);

/* Frees the columns and leaves an empty table, which is all zero. */
void table_free(context *ctx, table *batch);

size_t table_rows_sent(const table *batch);

/* Must come before any change to a column's cells, which may be borrowed. */
void column_make_writable(const table *batch, table_column *column);

/* Frees the cells, unless they are borrowed. */
void column_free_cells(context *ctx, table_column *column);

/* Both close up over the rows that are marked. They return how many those are, as sent. */
size_t table_remove_rows(table *batch, const bool *marks);
size_t cells_remove_rows(void *cells, size_t row_size, size_t rows, const bool *marks);

/* For columns of numbers. */

static inline bool has_floats(const table_column *column)
{
    return column->cell_size == sizeof(float);
}

static inline double cell_number(const table_column *column, size_t cell)
{
    return has_floats(column) ? column->floats[cell] : column->numbers[cell];
}

/* For columns of classes or categories. */

static inline uint32_t cell_level(const table_column *column, size_t cell)
{
    return column->cell_size == sizeof(uint32_t) ? column->categories[cell] : column->codes[cell];
}

static inline void set_cell_level(const table_column *column, size_t cell, uint32_t level)
{
    if (column->cell_size == sizeof(uint32_t))
        column->categories[cell] = level;
    else
        column->codes[cell] = (cutline_label)level;
}
