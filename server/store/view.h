/* A table's column seen apart from its role, so that storing and joining are written once. */
#pragma once

#include "api/table.h"

typedef struct column_view {
    size_t width; /* 0 if absent */
    size_t value_bytes;
    char *values;
    label_set *labels; /* what the values are indices into; NULL for numbers */
} column_view;

column_view view_of(table *batch, role which);

/* Hands `values`, which are of `view`'s width and size, to the table. */
void view_install(table *batch, role which, column_view view);

/* Sets used[i] for each index i among the first `count` values. */
void view_mark_used(column_view view, size_t count, uint32_t *used);

/* Replaces each index i among the first `count` values by map[i]. False at one that is not below
 * `map_length`. */
bool view_recode(column_view view, size_t count, const uint32_t *map, size_t map_length);

/* Appends a copy to a list that has room for `capacity` names, and grows it if need be. */
bool append_name(context *ctx, name_list *names, size_t *capacity, const char *name);

/* Turns the `count` floats at `values` into doubles, for which there must be room. */
void widen_floats(char *values, size_t count);
