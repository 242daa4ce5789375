/* The report as plain text, for a terminal. */
#pragma once

#include "api/output/document.h"
#include "api/report/result.h"

void write_text(document *out, const evaluation *result);
