/* The cuts among which the page moves, so that it needs no request and no formula to follow a drag.
 */
#pragma once

#include "api/output/document.h"
#include "api/report/result.h"

/* Appends a hidden element for one binary model with a recommendation, and nothing for any other
 * report. server/web/cuts.js reads it. */
void write_cut_table(document *out, const evaluation *result);
