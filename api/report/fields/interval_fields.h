/* The members of `intervals`, where each interval has the path of its metric. */
#pragma once

#include "api/report/field.h"

extern const field intervals_fields[]; /* of a cutline_intervals */

/* The interval for the field of a report or a point that has this name. NaN where there is none,
 * or `intervals` is NULL. */
cutline_interval interval_named(const cutline_intervals *intervals, const char *name);
