/* The paths that each step of a series evaluates. */
#pragma once

#include "api/report/condition.h"

/* Refuses `fields` that name no single numbers. It needs no data. */
[[nodiscard]] bool series_check_fields(context *ctx, const options *chosen);

/* `rows` and the request's fields, or else the headline ones, each also for groups if there are
 * any. Free the list, after a failure too. */
[[nodiscard]] bool series_paths(context *ctx, const options *chosen, conditions holding,
                                name_list *paths);
