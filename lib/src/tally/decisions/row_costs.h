/* The outcomes of decisions that no cut describes, which take a pass over the binary rows. */
#pragma once

#include "tally/prices.h"
#include "tally/tally.h"

typedef struct cl_outcome {
    cl_cells cells;
    double cost;
} cl_outcome;

typedef enum cl_row_rule : uint8_t {
    CL_BY_PREDICTION,
    CL_BY_PROBABILITY, /* act where that is expected to cost no more than passing */
    CL_BY_LOG_ODDS     /* the same */
} cl_row_rule;

/* `scale` reweights the classes, and so shifts each row's odds by as much. */
[[nodiscard]] bool cl_decide_rows(cl_job *job, const cutline_data *rows, cl_row_rule rule,
                                  cl_prices prices, cl_scale scale, cl_outcome *outcome);
