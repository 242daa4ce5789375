/* Hands the costs of a request, be they numbers, columns or a matrix, to the library. */
#pragma once

#include "api/options/options.h"

/* Deciding a row takes a step for each cell of the matrix. */
constexpr size_t MOST_COST_MATRIX_CLASSES = 256;

/* Whether a cost of a miss, a false alarm or a hit is in force. */
bool has_money_costs(const table *batch, const options *chosen);

/* NULL unless the role's column is in force. */
const double *cost_column(const table *batch, const options *chosen, role which);

/* Checks the costs against each other and the data, and completes `settings`. */
[[nodiscard]] bool apply_costs(context *ctx, const table *batch, const options *chosen,
                               const cutline_data *data, cutline_options *settings);
