/* What a column is for. Readers, the builder and the store know a role only by its row here. */
#pragma once

#include "api/base/limit.h"

#include <math.h>
#include <stddef.h>

/* The kind of value decides how cells are read, stored and merged. */
typedef enum cell_kind : uint8_t {
    CELL_NUMBER,   /* a finite double, or a float where the role allows it */
    CELL_CLASS,    /* a 16-bit index into the column's levels */
    CELL_CATEGORY, /* a 32-bit index into the column's levels */
    CELL_TIME,     /* a double that holds an `instant`: whole milliseconds since 1970 */
    CELL_TEXT      /* a 64-bit offset into the column's texts; it alone may be missing */
} cell_kind;

typedef struct role_description {
    const char *name;    /* of the option that chooses its columns, and of a column that has it */
    const char *summary; /* of that option */
    const char *aliases[7]; /* other names that give a column the role */
    cell_kind kind;

    /* How many values a row may have. With none of these, it has one. */
    bool per_class; /* one for each class, in several columns or in one column of lists */
    bool per_model; /* in a comparison, one for each model */
    bool crossed;   /* one from each of several columns */

    limit most_levels; /* bounds the distinct values of a class or a category */
    bool float32;      /* numbers that come in 32 bits or fewer are held as floats */
    bool ranked;       /* their order matters, so whole numbers that would round are refused */
    bool nonnegative;
    bool whole;       /* fractions are refused */
    const char *rule; /* the sentence that refuses a negative number or a fraction */
} role_description;

/* X(NAME, name, the other members of its description). Stored runs know a role by its name, and
 * storage format 1 the first six by their order. */
#define ROLES(X) PLAIN_ROLES(X) COST_ROLES(X)
#define PLAIN_ROLES(X)                                                                             \
    X(LABELS, labels, .summary = "column of true classes, or one per label",                       \
      .aliases = {"label", "y_true", "y", "truth", "target", "actual"}, .kind = CELL_CLASS,        \
      .per_class = true, .most_levels = LIMIT_classes)                                             \
    X(SCORES, scores, .summary = "column of scores, or one per class or model",                    \
      .aliases = {"score", "y_score", "y_prob", "y_proba", "prob", "probability"},                 \
      .kind = CELL_NUMBER, .per_class = true, .per_model = true, .float32 = true, .ranked = true)  \
    X(PREDICTIONS, predictions,                                                                    \
      .summary = "column of predicted classes, or one per label or model",                         \
      .aliases = {"prediction", "y_pred", "pred", "predicted"}, .kind = CELL_CLASS,                \
      .per_class = true, .per_model = true, .most_levels = LIMIT_classes, .whole = true)           \
    X(WEIGHTS, weights, .summary = "column of how much each row matters",                          \
      .aliases = {"sample_weight"}, .kind = CELL_NUMBER, .nonnegative = true,                      \
      .rule = "Weights must be 0 or more.")                                                        \
    X(COUNTS, counts, .summary = "column of how many cases each row stands for",                   \
      .kind = CELL_NUMBER, .nonnegative = true, .whole = true,                                     \
      .rule = "Counts must be whole numbers, 0 or more; pass fractions as weights.")               \
    X(GROUPS, groups, .summary = "columns of slices, each with a report of its own",               \
      .kind = CELL_CATEGORY, .crossed = true, .most_levels = LIMIT_groups)                         \
    X(TIMES, times, .summary = "column of dates and times, for from, to and step",                 \
      .kind = CELL_TIME)                                                                           \
    X(CLUSTERS, clusters, .summary = "column, such as the patient, whose rows are one case",       \
      .kind = CELL_CATEGORY, .most_levels = LIMIT_scores)                                          \
    X(IDS, ids, .summary = "column that names each row, for worst and to match files",             \
      .aliases = {"id"}, .kind = CELL_TEXT)

/* The option of each of these may give one number for all rows, in place of a column. */
#define COST_ROLES(X)                                                                              \
    X(MISS_COST, miss_cost, .summary = "cost of a false negative: a number or a column", A_COST)   \
    X(FALSE_ALARM_COST, false_alarm_cost,                                                          \
      .summary = "cost of a false positive: a number or a column", A_COST)                         \
    X(HIT_COST, hit_cost, .summary = "cost of a true positive: a number or a column", A_COST)
#define A_COST .kind = CELL_NUMBER, .nonnegative = true, .rule = "Costs must be 0 or more."

typedef enum role {
#define X(NAME, ...) ROLE_##NAME,
    ROLES(X)
#undef X
        ROLE_COUNT
} role;

/* The last row describes a column that has no role. */
extern const role_description roles[ROLE_COUNT + 1];

/* The role whose own name this is, or ROLE_COUNT. */
role role_named(const char *name);

/* The bytes in a cell, unless it holds a float. */
size_t role_cell_size(role which);

/* Whether a column of the role can have this shape. */
bool role_allows_shape(role which, size_t width, size_t cell_size);

static inline bool role_has_levels(role which)
{
    return roles[which].kind == CELL_CLASS || roles[which].kind == CELL_CATEGORY;
}

static inline bool role_has_texts(role which)
{
    return roles[which].kind == CELL_TEXT;
}

static inline bool role_takes_several_columns(role which)
{
    return roles[which].per_class || roles[which].per_model || roles[which].crossed;
}

/* Whether floats or doubles that no reader has seen are all finite, and suit the role. */
bool numbers_suit_role(const void *cells, size_t cell_size, size_t count, role which);

/* Whether a finite number suits the role. */
static inline bool role_accepts(const role_description *about, double value)
{
    return (!about->nonnegative || value >= 0) && (!about->whole || value == floor(value));
}
