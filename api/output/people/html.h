/* The report as one HTML file, with no script and nothing to load. */
#pragma once

#include "api/output/document.h"
#include "api/report/result.h"

void write_html(document *out, const evaluation *result);

/* The report's style sheet, which the page shares. */
extern const char report_css[];
