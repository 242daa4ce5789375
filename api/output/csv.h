/* A reply as one table, by RFC 4180 but with line feeds. An undefined number is an empty cell. */
#pragma once

#include "api/output/document.h"
#include "api/report/result.h"

/* A row for each model, or else each group or class; or one, if `fields` names none of those. */
void write_csv(document *out, const evaluation *result);

/* A row for each step. Those of each group follow those of the whole, whose group is empty. */
void write_series_csv(document *out, const evaluation *result);
