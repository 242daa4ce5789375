/* The option `require`: holds a report to its requirements. A gate never passes by accident. */
#pragma once

#include "api/report/result.h"

/* Refuses a requirement that no reply could meet. It needs no data, so a slip costs no upload. */
[[nodiscard]] bool gate_check(context *ctx, const options *chosen, bool comparing);

/* Adds what the requirements need to the settings of an evaluation that has all but its reports.
 * `assured` gets the settings of a second one, whose intervals end at the one-sided confidence
 * limits; it has no parts if none is needed. */
[[nodiscard]] bool gate_prepare(context *ctx, evaluation *result, cutline_options *assured);

/* Sets the evaluation's verdict. `assured` is the second evaluation, if there was one. */
[[nodiscard]] bool gate_judge(context *ctx, evaluation *result, const evaluation *assured);

void verdict_free(context *ctx, verdict *outcome);
