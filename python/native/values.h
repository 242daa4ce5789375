/* A report as the Python values that its JSON would decode to. Decoding the text of its curves
 * would take longer than evaluating ten thousand rows. */
#pragma once

#include "python/native/error.h"

#include "api/report/result.h"

/* Each object is made by calling `section`, a kind of dict. `raw_decode` is that method of a JSON
 * decoder. Gives NULL with an exception set, or else with a problem in `ctx`. */
[[nodiscard]] PyObject *report_values(context *ctx, const evaluation *result, PyObject *section,
                                      PyObject *raw_decode);
