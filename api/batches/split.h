/* Makes models of the columns of one table. */
#pragma once

#include "api/table/table.h"

/* Each source of scores or predictions becomes a model of that name; one name in both is one
 * model. A table that has its models already stays as it is. Refuses fewer than two. */
[[nodiscard]] bool table_split_models(context *ctx, table *batch);
