/* A series as JSON: parallel arrays, for the whole and for each group. */
#pragma once

#include "api/output/document.h"
#include "api/report/result.h"

void write_series_json(document *out, const evaluation *result);
