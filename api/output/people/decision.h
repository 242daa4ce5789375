/* The answer that a report leads with: what to deploy, and what that catches, misses and costs. */
#pragma once

#include "api/output/people/printer.h"

void print_decision(printer *to);

/* Why the metrics stand at their threshold, as a heading: "In use", "Default" or "As predicted". */
const char *metrics_heading(const evaluation *result, const cutline_report *report);
