/* What `from`, `to` and the other options of time ask of a table. */
#pragma once

#include "api/options/time_range.h"

/* Whether the request needs each row's time. */
bool asks_for_times(const options *chosen);

/* Refuses options of time that do not go together. It needs no data. */
[[nodiscard]] bool check_time_options(context *ctx, const options *chosen, bool comparing);

/* The least range that holds every row. Refuses a table with no times. */
[[nodiscard]] bool table_time_range(context *ctx, const table *batch, time_range *extent);

/* `extent` holds the rows that there are. Returns false. */
bool refuse_empty_range(context *ctx, time_range extent);

/* Removes the rows outside `from` and `to`, and refuses to remove them all. */
[[nodiscard]] bool keep_rows_in_range(context *ctx, table *batch, const options *chosen);
