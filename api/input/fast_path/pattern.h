/* The fast path of every text format. A program prints all its records alike: the same bytes stand
 * between the values. So a format's reader takes one record with all its checks and notes where
 * the values were, and the records that follow are only matched against that pattern.
 * pattern.c learns, and the other pattern_* files match. */
#pragma once

#include "api/input/columns/column.h"
#include "api/input/scan/decimal.h"

typedef enum step_kind : uint8_t {
    STEP_NUMBER,
    STEP_CHECKED_NUMBER, /* one that its role may refuse, such as a weight */
    STEP_DIGIT,          /* a label of one digit */
    STEP_LABEL,
    STEP_DATE,
    STEP_ID,
    STEP_KEY,
    STEP_SKIP,
    STEP_SKIP_SEVERAL,
    STEP_SKIP_KEY
} step_kind;

typedef struct literal {
    byte_vector head; /* its first 16 bytes */
    span text;
    uint32_t head_bits; /* one for each of those that it has */
} literal;

/* One value, and the bytes after it. */
typedef struct step {
    step_kind kind;
    notation style;
    bool padded; /* any number of spaces may come before its number */
    literal after;
    char *cells; /* its cell in row 0 */
    size_t row_size;
    column *target; /* NULL when skipping */
    size_t offset;  /* within the target's row */
    size_t count;   /* of the values that it skips */
    size_t begin, end;
} step;

/* A used member of a row object: its steps, and the bytes before the first and after the last. */
typedef struct member {
    size_t first, last;
    size_t begin, end;
    literal opening, closing;
} member;

/* Each key is compared with all of them, so objects with more must keep one order. */
constexpr size_t PATTERN_MOST_MEMBERS = 32;

/* All zero, with `skip` set, is a pattern that is not yet usable. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a reader has only one
typedef struct pattern {
    /* The end of the unused value at `at`, or NULL. */
    const char *(*skip)(const char *at, const char *end, char separator);
    /* The same for values with one separator between each two. May be NULL. */
    const char *(*skip_several)(const char *at, const char *end, char separator, size_t count);
    char separator;

    bool usable;
    bool spells_labels;           /* some step is a STEP_LABEL */
    unsigned char anchor;         /* the rarest byte after the last value: */
    size_t anchors, after_anchor; /* how often the literals have it, and how many bytes follow it */
    literal lead;                 /* before the first value */
    span boundary; /* what stands between the last value of a record and the first of the next */
    size_t step_count, step_capacity;
    step *steps;
    const char *start; /* of the record that is being learned */
    size_t text_capacity;
    char *text;

    /* For row objects, whose members may come in any order. */
    const dictionary *unused_keys; /* with their quotes */
    size_t member_count;
    member members[PATTERN_MOST_MEMBERS];
    size_t object_length;
    literal gap; /* from an object to the next */
} pattern;

/* To learn a record: start, add each value in order, and finish where the next record starts.
 * Clear `usable` in between if the record is no model for others. */
void pattern_start(pattern *self, const char *record);
[[nodiscard]] bool pattern_add_value(context *ctx, pattern *self, column *target, size_t offset,
                                     span spelling, notation style);
[[nodiscard]] bool pattern_add_key(context *ctx, pattern *self, column *keys, span spelling);
/* Makes the steps from `first` on a member. `spelling` runs from its key to its value's end. */
void pattern_add_member(pattern *self, size_t first, span spelling);
[[nodiscard]] bool pattern_finish(context *ctx, pattern *self, const char *end);
void pattern_free(context *ctx, pattern *self);

/* Makes room for `rows` rows in the pattern's columns; `room` is how many there is room for. */
[[nodiscard]] bool pattern_reserve(pattern *self, size_t rows, size_t *room);

/* A part of the text, and the rows that it may fill. */
typedef struct text_range {
    const char *at, *stop; /* no record starts at or after `stop` */
    size_t row, row_limit;
} text_range;

/* Fills rows while records match, and advances `at` and `row`. It changes nothing but those rows'
 * cells, so threads may match at once. `end` is the window's. */
void pattern_match(const pattern *self, text_range *part, const char *end);

/* A label that no row has had yet, in the step that met it. */
typedef struct new_label {
    const step *place;
    span spelling;
} new_label;

/* Matches one record but for one new label, whose cell is left to the caller. Gives the start of
 * the next record, or NULL. */
const char *pattern_match_around(const pattern *self, const char *at, const char *end, size_t row,
                                 new_label *found);

/* How many records to make room for between `at` and `stop`. Too few only costs time. */
size_t pattern_most_records(const pattern *self, const char *at, const char *stop);
