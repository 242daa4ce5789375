/* Tables with a line for each class, group or model. A column that is undefined throughout is left
 * out, and each title says how the rows were called. */
#pragma once

#include "api/output/people/printer.h"

void print_classes(printer *to);
void print_models(printer *to);

/* The threshold to deploy for each model or, of a single model with many, for each class. */
void print_recommended_thresholds(printer *to);

/* Those of the report with this index. */
void print_groups(printer *to, size_t index);
