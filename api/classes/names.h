/* Which class a column is named after. "cat", "CAT", and "prob_cat" beside "prob_dog" all are. */
#pragma once

#include "api/table/table.h"

/* Fills the empty `named` with one label per name, spelt as in `known` where it is there. A start
 * or an end that all names share is left off if more of them are known without it, or if nothing
 * is known. `named` stays empty where two names mean one label.
 * With `stated`, the caller has listed the classes, and "column_0" is not taken for the class 0. */
[[nodiscard]] bool read_column_names(context *ctx, const name_list *names, const label_set *known,
                                     bool stated, label_set *named);

/* How many of `known` are among `named`. */
size_t count_named(const label_set *named, const label_set *known);
