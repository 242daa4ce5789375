/* The report as plain text, for a terminal. */
#pragma once

#include "api/output/document.h"
#include "api/report/result.h"

void write_text(document *out, const evaluation *result);

/* The same sections as GitHub Flavored Markdown, for a pull request or the page of a CI job. */
void write_markdown(document *out, const evaluation *result);
