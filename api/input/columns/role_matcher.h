/* Which role a column has, by its name or its position and by what the options chose. */
#pragma once

#include "api/input/columns/column.h"

/* Each is tried on every name, so they are few. */
constexpr size_t MOST_NAME_PATTERNS = 16;

/* Start from {.in = ...}. Names lead to slots: see role_matcher.c. */
typedef struct role_matcher {
    const read_settings *in;
    size_t counts[ROLE_COUNT]; /* of the options' items that have been taken in */
    dictionary names, folded_names;
    size_t pattern_count;
    struct name_pattern {
        char *folded;
        uint32_t slot;
    } patterns[MOST_NAME_PATTERNS];
} role_matcher;

/* Takes in the items that options have gained since the last call. */
[[nodiscard]] bool role_matcher_update(role_matcher *self);
void role_matcher_free(role_matcher *self);

/* `position` counts from 1, and is 0 in a format whose columns have no order. */
[[nodiscard]] bool match_role(const role_matcher *self, span name, size_t position,
                              role_match *match);

/* The role that the name has when no option says otherwise. */
role usual_role(span name);

/* "@2" for the second column. */
typedef struct position_name {
    char text[24];
} position_name;

position_name name_position(size_t position);
