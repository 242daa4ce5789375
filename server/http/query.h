/* Options as a URL's query gives them. */
#pragma once

#include "api/evaluator.h"

/* As evaluator_set, for a decoded name and value. `ctx` is the evaluator's. */
[[nodiscard]] bool set_query_option(context *ctx, evaluator *job, const char *name,
                                    const char *value);
