/* The kinds of value that an option can have: how each is read, compared and freed. */
#pragma once

#include "api/options/description.h"
#include "api/table/table.h"

typedef struct number_list {
    size_t count, capacity;
    double *items;
} number_list;

/* The library's transforms, and one that needs the predictions. */
typedef enum score_transform {
    TRANSFORM_NONE = CUTLINE_TRANSFORM_NONE,
    TRANSFORM_SOFTMAX = CUTLINE_TRANSFORM_SOFTMAX,
    TRANSFORM_SIGMOID = CUTLINE_TRANSFORM_SIGMOID,
    TRANSFORM_CONFIDENCE = CUTLINE_TRANSFORM_SIGMOID + 1
} score_transform;

typedef enum missing_rule : uint8_t {
    MISSING_REFUSE,
    MISSING_DROP,
    MISSING_UNLABELLED
} missing_rule;

/* One item of a value, as text. */
typedef struct option_item {
    const option_description *about;
    const char *text;
    bool alone; /* the value has no other item */
} option_item;

typedef struct option_kind {
    const char *type; /* of an item, in JSON Schema's words, or "label" */
    bool verbatim;    /* items are users' names, in which a trailing space may be a lost + */
    /* Stores the item in `value`, after any earlier ones. `second` is the row's second member. */
    bool (*read)(context *ctx, const option_item *item, void *value, void *second);
} option_kind;

/* How a member of `options` is compared and freed. NULL stands for one that owns no memory. */
typedef struct option_storage {
    bool (*same)(const void *a, const void *b);
    void (*release)(context *ctx, void *value);
} option_storage;

extern const option_kind number_kind, whole_kind, whole_or_all_kind, choice_kind, transform_kind,
    missing_kind, label_name_kind, column_name_kind, text_kind, moment_kind, duration_kind,
    lifetime_kind, number_or_column_kind;
extern const option_storage number_list_storage, name_list_storage, label_set_storage;

/* Reads "1000", "1000.0" or "1e3". */
bool option_parse_whole(const char *text, uint64_t *value);

/* "`name` must be WANTED, not "text"." Returns false. */
bool option_refuse(context *ctx, const option_item *item, const char *wanted);

/* Reads a finite number, with any spaces around it. */
[[nodiscard]] bool option_parse_finite(const char *text, double *value);
