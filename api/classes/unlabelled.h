/* Rows that have no label yet. They stay in the table, but are no evidence about the classes. */
#pragma once

#include "api/classes/resolver.h"

/* Makes them absent, by a count of 0, until restore_unlabelled. That must follow in any case. */
[[nodiscard]] bool hide_unlabelled(resolver *r);

/* Gives them their counts back, and the code CUTLINE_NO_LABEL. */
void restore_unlabelled(resolver *r);

/* The table with those rows present. It owns nothing. */
table with_unlabelled(const resolver *r);

/* For a table in which nothing names a class. */
[[nodiscard]] bool assume_classes(const resolver *r);

/* For a comparison, in which they can play no part. They count as ignored. */
[[nodiscard]] bool remove_unlabelled(context *ctx, table *batch, const options *chosen);
