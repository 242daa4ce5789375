/* The one order of a report for people: a gate's verdict, the decision, the quality of the model,
 * the evidence, and last the warnings. */
#pragma once

#include "api/output/people/printer.h"

void print_report(printer *to);
