/* The numbers of the HTML report. A measure that is undefined throughout is left out. */
#pragma once

#include "api/output/document.h"
#include "api/report/cursor.h"

void write_headline(document *out, const cutline_report *report);
void write_tables(document *out, const evaluation *result);

/* What `fields` names. */
void write_named_fields(document *out, cursor root);
