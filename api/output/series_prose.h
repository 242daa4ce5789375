/* A series for people: as text or Markdown, and within a page. */
#pragma once

#include "api/output/document.h"
#include "api/report/result.h"

void write_series_text(document *out, const evaluation *result);
void write_series_markdown(document *out, const evaluation *result);

/* The warnings, the plot and the tables. */
void write_series_sections(document *out, const evaluation *result);
