/* The evaluation that `reference` names, against which drift is measured. */
#pragma once

#include "api/report/result.h"

/* Gives the reference what the request itself says about labels and scores. What its run keeps is
 * no concern of the reference, so this comes before those options are applied. */
[[nodiscard]] bool reference_copy_class_options(context *ctx, const options *request, options *own);

/* The request's costs and constraints, with the reference's `own` classes, and nothing that drift
 * does not need. The result owns nothing. */
options reference_options(const options *request, const options *own, const table *rows);

/* Refuses a reference with other classes, and else adds it to the settings. `*groups` pairs the
 * groups with the reference's, and is the caller's to free. */
[[nodiscard]] bool reference_apply(context *ctx, evaluation *result, size_t group_count,
                                   size_t **groups);
