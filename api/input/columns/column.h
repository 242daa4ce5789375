/* One column of the input while it is read: its rows, and which of its cells are missing. Each kind
 * of value has a file beside this one. */
#pragma once

#include "api/base/byte_buffer.h"
#include "api/classes/shape.h"
#include "api/input/scan/span.h"
#include "api/options/options.h"

#include <math.h>

constexpr role ROLE_IGNORED = ROLE_COUNT;

/* A missing cell has every bit set: a NaN, or a code that no label has. */
constexpr uint32_t COLUMN_MISSING = UINT32_MAX;

/* What the columns of one body share. */
typedef struct read_settings {
    context *ctx;
    options *chosen;
    bool comparing, storing, joining;  /* as in body_hints */
    uint64_t body_length;              /* likewise */
    bool options_pending;              /* the body may still say missing=drop, or list classes */
    size_t chosen_columns[ROLE_COUNT]; /* how many the role's option stands for, so far */
} read_settings;

/* Whether several columns of the role may be models, each with a row of values. */
static inline bool role_may_hold_models(const read_settings *in, role which)
{
    return roles[which].per_model && (in->comparing || in->storing);
}

/* Whether the limits let a role have so many columns. */
[[nodiscard]] bool role_allows_columns(const read_settings *in, role which, size_t count);

/* Why a column has its role. Of two columns that fit one item, the later kind wins. */
typedef enum match_kind : uint8_t {
    MATCH_NONE,
    MATCH_PATTERN,
    MATCH_USUAL_NAME,
    MATCH_FOLDED_NAME, /* a chosen one, in another letter case */
    MATCH_POSITION,
    MATCH_EXACT_NAME
} match_kind;

typedef struct role_match {
    role role;
    uint32_t item; /* of the role's option */
    match_kind by;
} role_match;

/* For rows that are arrays: see nested.h. */
typedef struct nesting {
    row_shape shape;
    struct column *items;                     /* the values, once rows have differed in shape */
    size_t odd_row, odd_length, usual_length; /* of the first that did */
} nesting;

typedef struct column {
    const read_settings *in;
    char *name;
    role role;         /* the match's, unless another column fits better */
    uint8_t cell_size; /* as in a table; 0 if ignored */
    role_match match;
    uint32_t index;    /* among the input's columns */
    uint32_t position; /* from 1; 0 in a format whose columns have no order */
    size_t width;      /* 0 until a row has shown it */
    size_t rows;
    size_t expected_rows; /* 0 if unknown. Only a claim. */
    size_t first_missing; /* a row, or SIZE_MAX */

    size_t capacity;
    void *cells;
    void *room; /* as in a table: set where the cells are borrowed */

    label_set labels;
    dictionary spellings;     /* the input's own bytes for a label, to its code */
    uint32_t digit_codes[10]; /* the same for single digits */
    bool spelled_out;         /* some spelling is not a single digit */

    time_form time_form;

    bool is_option; /* it turned out not to be a column */
    bool has_percentages;
    cutline_score_type sent_as; /* as in a table */
    double largest_percentage;  /* as a fraction, without its sign */

    nesting *nested;     /* NULL if it has never had a role */
    byte_buffer *texts;  /* the same; the terminated ids, which its ragged items share */
    struct column *keys; /* a hash of each row's key, where rows have keys */
} column;

[[nodiscard]] column *column_open(const read_settings *in, span name, role which);
void column_close(column *self); /* NULL is allowed */

static inline bool column_holds_labels(const column *self)
{
    return role_has_levels(self->role);
}

/* Must come before any change to cells that were filled earlier, which may be borrowed. */
void column_own_cells(column *self);

/* Makes room for `rows` rows, which may never come. */
[[nodiscard]] bool column_reserve(column *self, size_t rows);

/* Takes the rows from `first` up to `end` as the caller's to fill. Any skipped are missing. */
[[nodiscard]] bool column_claim(column *self, size_t first, size_t end);

/* Ends the column at `rows`. Any that it lacks are missing. */
[[nodiscard]] bool column_end(column *self, size_t rows);

/* Claims one row, which must be as wide as the others. */
[[nodiscard]] bool column_begin_row(column *self, size_t row, size_t width);
[[nodiscard]] bool column_set_width(column *self, size_t row, size_t width);

/* Fills a claimed cell, at row x width + offset, as do all functions named column_put. */
[[nodiscard]] bool column_put_missing(column *self, size_t cell);

/* Refuses a new label such as NA, where that is a missing value and none may be. */
[[nodiscard]] bool column_check_missing_word(const column *self, size_t row, const label *added);

/* Once the options are known: turns words such as NA into missing cells, and refuses those
 * unless they are to be dropped. */
[[nodiscard]] bool column_resolve_missing(column *self);
bool column_is_missing(const column *self, size_t cell);

/* Whether text in a column of numbers stands for a missing one. */
bool is_missing_number(span text);

/* Sets a problem whose detail continues 'Column "name" '. SIZE_MAX is no row. Returns false. */
[[gnu::format(printf, 4, 5)]]
bool column_refuse(const column *self, size_t row, problem_kind kind, const char *format, ...);

/* Adds the column and the row to a problem that is set. Returns false. */
bool column_locate(const column *self, size_t row);

static inline uint32_t column_code(const column *self, size_t cell)
{
    if (self->cell_size == sizeof(uint32_t))
        return ((const uint32_t *)self->cells)[cell];
    cutline_label code = ((const cutline_label *)self->cells)[cell];
    return code == (cutline_label)COLUMN_MISSING ? COLUMN_MISSING : code;
}

static inline void column_set_code(column *self, size_t cell, uint32_t code)
{
    if (self->cell_size == sizeof(uint32_t))
        ((uint32_t *)self->cells)[cell] = code;
    else
        ((cutline_label *)self->cells)[cell] = (cutline_label)code;
}
