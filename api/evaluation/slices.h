/* Which rows are evaluated, and in which groups: the options `where` and `by`. */
#pragma once

#include "api/options/options.h"

/* The groups that have rows, in order. All zero is none. */
typedef struct group_list {
    size_t count;
    size_t width;  /* how many columns are crossed */
    label *values; /* count x width, with the table's texts */
    label *names;  /* for people: the values of each, joined; NULL unless columns are crossed */
    char *joined_text;
    const char *case_variants[2]; /* two values that differ only in letter case, or NULLs */
} group_list;

/* Removes the rows that `where` does not keep. */
[[nodiscard]] bool keep_rows_where(context *ctx, table *batch, const options *chosen);

/* Leaves the table with one column of indices into `groups`, or with none for `by=none`. */
[[nodiscard]] bool number_groups(context *ctx, table *batch, const options *chosen,
                                 group_list *groups);

void group_list_free(context *ctx, group_list *groups);
