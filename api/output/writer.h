/* The writers. They lay out what the library computed, and compute no metric themselves. */
#pragma once

#include "api/output/document.h"
#include "api/report/result.h"

/* Writes the evaluation in its options' format. It must outlive the document. */
[[nodiscard]] bool write_evaluation(document *out, const evaluation *result);
const char *format_media_type(output_format format);

void write_problem_json(document *out, const problem *failure);
