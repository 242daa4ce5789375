/* The columns of one batch, by role: what every reader makes, whatever the format.
 * All columns have `rows` rows, none but the ids is missing a value, and all numbers are finite. */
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
        uint64_t *offsets;    /* into `texts`, or NO_TEXT */
    };
    /* Where `cells` are a caller's, which must not change: unused room for a copy. Else NULL. */
    void *room;
    char *texts; /* terminated, one after another */
    size_t text_bytes;
    label_set levels;  /* may hold labels that no row has */
    name_list sources; /* the input's columns that fill it */
    bool named;        /* each of the `width` cells comes from a source that was chosen by name */
} table_column;

constexpr uint64_t NO_TEXT = UINT64_MAX;

/* One model of a comparison. Either column may be absent. */
typedef struct table_model {
    char *name;
    table_column scores, predictions;
} table_model;

/* A macro, as it is a message's format. */
#define NO_MODELS_DETAIL                                                                           \
    "A comparison needs a named column of scores or predictions for each of two or more models. "  \
    "Send \"scores\": {\"old\": [...], \"new\": [...]}, or name a table's columns with "           \
    "`scores=old,new` or `predictions=old,new`."

/* `count` rows were dropped just before `row`. Packed and stored batches hold these bytes. */
typedef struct row_gap {
    uint32_t row, count;
} row_gap;

typedef struct gap_list {
    size_t count, capacity;
    row_gap *items;
} gap_list;

/* The labels of a whole run, for a table that has only some of its rows. */
typedef struct wider_labels {
    label_set classes; /* the labels and predictions of rows that count */
    label_set predicted;
} wider_labels;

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
    double *repeats;     /* where rows were condensed: how many that were sent each stands for */
    gap_list gaps;       /* where the reader dropped rows, in any order */
    uint32_t *sent_rows; /* after table_number_rows: each row's number as it was sent */

    /* Readers and batches hold models side by side in `scores` and `predictions`, one source each.
     * A comparison moves them here, and leaves only the sources there. */
    size_t model_count;
    table_model *models;
    const wider_labels *wider; /* borrowed, and used to resolve the classes; may be NULL */
} table;

void name_list_free(context *ctx, name_list *names);

/* Appends a copy to a list that has room for `capacity` names, and grows it if need be. */
[[nodiscard]] bool name_list_append(context *ctx, name_list *names, size_t *capacity,
                                    const char *name);

/* Appends copies. */
[[nodiscard]] bool name_list_extend(context *ctx, name_list *names, const name_list *added);

/* Frees the columns and leaves an empty table, which is all zero. */
void table_free(context *ctx, table *batch);

size_t table_rows_sent(const table *batch);

/* The level of the rows that have no label yet, if there may be any; else LABEL_ABSENT. */
uint32_t unlabelled_level(const table *batch);

[[nodiscard]] bool table_add_gap(context *ctx, table *batch, size_t row, size_t count);

/* Fills `sent_rows`, unless it is there. It must come before any table_remove_rows. */
[[nodiscard]] bool table_number_rows(context *ctx, table *batch);

/* A model with no columns yet, or NULL. It moves the others. */
[[nodiscard]] table_model *table_add_model(context *ctx, table *batch, const char *name);

/* The model's index, or `model_count`. */
size_t table_find_model(const table *batch, const char *name);

/* Whether it has scores, or any of its models has. */
bool table_is_scored(const table *batch);

/* Frees the largest of what a finished report does not read. */
void table_free_values(context *ctx, table *batch);

/* Leaves an absent column. */
void table_column_free(context *ctx, table_column *column);

/* Some rows of a table, as one that shares its cells and owns nothing. */
table table_slice(const table *batch, size_t first, size_t count);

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

/* For columns of texts. */

/* NULL where it is missing. */
static inline char *cell_text(const table_column *column, size_t cell)
{
    const uint64_t offset = column->offsets[cell];
    return offset != NO_TEXT && column->texts[offset] ? column->texts + offset : nullptr;
}
