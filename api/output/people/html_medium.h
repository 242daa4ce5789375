/* Sections and tables as HTML. */
#pragma once

#include "api/output/people/printer.h"

/* All of a report that lies between its heading and its footer. */
void write_html_sections(document *out, const evaluation *result);
