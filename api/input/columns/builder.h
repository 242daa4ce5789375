/* The column builder, which every format's reader feeds: it gives each column its role. */
#pragma once

#include "api/input/columns/role_matcher.h"

typedef struct column_list {
    size_t count, capacity;
    column **items;
} column_list;

/* Start from {.in = ...}, and call builder_start. It must not move. */
typedef struct builder {
    read_settings in;
    role_matcher matcher;
    column_list all; /* owns them, in the input's order */
    /* A column for each item of the role's option, NULL until it has come; then the further
     * columns that patterns chose. */
    column_list used[ROLE_COUNT];
    const column *ambiguous[2];  /* the first two columns that fit one item, if any do */
    bool has_models[ROLE_COUNT]; /* the columns are members of an object */
} builder;

/* Takes in the names that options chose. It may be called again until a column is added. */
[[nodiscard]] bool builder_start(builder *self);
void builder_free(builder *self);

/* The next column of the input, used or ignored. `position` is as for match_role. */
[[nodiscard]] column *builder_add(builder *self, span name, size_t position);

/* The same for a column whose role the reader has told from its values. */
[[nodiscard]] column *builder_add_as(builder *self, span name, role which);

/* The next member of an object of a role's columns: a model, unless options chose others. */
[[nodiscard]] column *builder_add_model(builder *self, role which, span name);

/* A column whose role the caller has stated, which no name takes from it. A `member` is one of the
 * role's named columns. */
[[nodiscard]] column *builder_add_given(builder *self, span name, role which, bool member);

/* Once all columns are named: refuses an empty role that is needed, or an ambiguous one. */
[[nodiscard]] bool builder_check_roles(const builder *self);

/* The first column that has a role. The roles must have been checked. */
const column *builder_first_used(const builder *self);

/* For formats whose rows may leave cells out: marks those missing, up to `rows` rows. */
[[nodiscard]] bool builder_pad(builder *self, size_t rows, bool at_end);

/* Checks the roles, and that the used columns have one length, above 0. */
[[nodiscard]] bool builder_count_rows(const builder *self, size_t *rows);

/* Puts the columns of each role in the order of its option, once no more will come. */
void builder_sort(builder *self);
