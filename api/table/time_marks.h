/* Which rows of a table lie outside a range of time. */
#pragma once

#include "api/table/table.h"
#include "api/time/calendar.h"

/* For a table with times. Gives how many rows it has marked. */
size_t mark_rows_outside(const table *batch, time_range range, bool *outside);
