/* The list `worst`: the library's rows, with the numbers and ids that they were sent with. */
#pragma once

#include "api/report/field.h"

/* Fills result->worst from the reports and the table; context_free it. */
[[nodiscard]] bool worst_rows_name(context *ctx, evaluation *result);

/* Those of one of the evaluation's own reports, which has `worst_count` of them. */
const named_row *worst_rows_of(const evaluation *result, const cutline_report *report);

void find_worst_rows(cursor *at);
extern const field worst_row_item;
