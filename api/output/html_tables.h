/* The numbers of the HTML report. A measure that is undefined throughout is left out. */
#pragma once

#include "api/evaluation.h"
#include "api/output/document.h"

void write_headline(document *out, const cutline_report *report);
void write_tables(document *out, const evaluation *result);
