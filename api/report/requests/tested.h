/* Turns paths into the fields that the library tests between models. */
#pragma once

#include "api/report/field.h"

/* Refuses what can be refused of the option `test` before there is data. */
[[nodiscard]] bool tested_check(context *ctx, const options *chosen, bool comparing);

/* Gives the evaluation and its settings the fields of that option. */
[[nodiscard]] bool tested_prepare(context *ctx, evaluation *result);

/* Adds a path unless the list has it. One through the classes or the points adds a field for each.
 * `source` is named in a refusal. */
[[nodiscard]] bool tested_add(context *ctx, const evaluation *result, option source,
                              const char *text, tested_list *list);

/* The first field of a path, or the list's count. */
size_t tested_index(const tested_list *list, const char *text);

void tested_free(context *ctx, tested_list *list);
