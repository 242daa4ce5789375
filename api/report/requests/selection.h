/* The `fields` option: which fields a reply holds, and so which parts the library computes. */
#pragma once

#include "api/report/field.h"

/* Refuses a path that no reply has. It needs no data, so a slip costs no upload. */
[[nodiscard]] bool selection_check(context *ctx, const options *chosen, bool comparing);

/* Sets the `fields` of an evaluation that has all but its reports, and the parts in its settings.
 */
[[nodiscard]] bool selection_make(context *ctx, evaluation *result);

/* NULL is allowed. */
void selection_free(context *ctx, selection *named);

/* Whether some path leads through `drift`. */
bool selection_names_drift(const name_list *paths);
