/* The classes of a comparison, which all its models must share. */
#pragma once

#include "api/classes/resolved.h"
#include "api/options/options.h"

/* As resolve_classes, for a table that has models. Each is read by the rules that hold for it
 * alone, and is then brought into the order of the classes that `resolved` gets. */
[[nodiscard]] bool resolve_models(context *ctx, table *batch, const options *chosen,
                                  resolved_classes *resolved);
