/* The column builder, which every format's reader feeds: it gives each named column its role. */
#pragma once

#include "api/input/columns/column.h"

typedef struct column_list {
    size_t count, capacity;
    column **items;
} column_list;

/* Start from {.in = ...}, and call builder_start. It must not move. */
typedef struct builder {
    read_settings in;
    column_list all;                /* owns them, in the input's order */
    column_list used[ROLE_COUNT];   /* NULL stands where a chosen name has not come yet */
    const column *rival, *rival_of; /* the first two columns that fit one place, if any do */
    role contested;
    dictionary chosen, chosen_folded; /* the names that options chose, to their places */
    bool has_models[ROLE_COUNT];      /* the columns are members of an object */
} builder;

/* Takes in the names that options chose. It may be called again until a column is added. */
bool builder_start(builder *self);
void builder_free(builder *self);

/* The role that a column of this name would have, which may be ROLE_IGNORED. */
bool builder_role_of(const builder *self, span name, role *which);

/* The role that the name has when no option says otherwise. */
role builder_usual_role(span name);

/* The next column of the input, used or ignored. */
column *builder_add(builder *self, span name);

/* The next member of an object of a role's columns: a model, unless options chose others. */
column *builder_add_model(builder *self, role which, span name);

/* Once all columns are named: refuses an empty role that is needed, or a contested one. */
bool builder_check_roles(const builder *self);

/* The first column that has a role. The roles must have been checked. */
const column *builder_first_used(const builder *self);

/* For formats whose rows may leave cells out: marks those missing, up to `rows` rows. */
bool builder_pad(builder *self, size_t rows, bool at_end);

/* Checks the roles, and that the used columns have one length, above 0. */
bool builder_count_rows(const builder *self, size_t *rows);
