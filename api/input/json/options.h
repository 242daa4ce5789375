/* Hands the options in a JSON body to jansson, which is given only a little at a time. */
#pragma once

#include "api/input/columns/column.h"

/* Whether an array under this name is an option whatever its length. */
bool json_options_is_list(span name);

/* Sets an option from a scanned value. */
[[nodiscard]] bool json_options_set(const read_settings *in, span name, span value);

/* If `name` is an option's, keeps its array's first element in `*deferred`, which may be NULL. */
[[nodiscard]] bool json_options_defer(context *ctx, json_t **deferred, const char *name,
                                      span first);

/* Sets an option from an array of `length` values that is no column of `rows` rows. */
[[nodiscard]] bool json_options_set_deferred(const read_settings *in, const json_t *deferred,
                                             const char *name, size_t length, size_t rows);
