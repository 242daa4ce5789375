/* The writers. They lay out what the library computed, and compute no metric themselves. */
#pragma once

#include "api/evaluation.h"
#include "api/output/document.h"

/* Writes the evaluation in its options' format. It must outlive the document. */
bool write_evaluation(document *out, const evaluation *result);
const char *format_media_type(output_format format);

void write_json(document *out, const evaluation *result);
void write_text(document *out, const evaluation *result);
void write_html(document *out, const evaluation *result);

/* Fails where the plot does not exist for this report, such as ROC without scores. */
bool write_svg(document *out, const evaluation *result, plot_kind plot);

/* The style sheet of the HTML report, which the page shares. */
extern const char report_css[];

void write_problem_json(document *out, const problem *failure);

/* A quoted JSON string; invalid UTF-8 becomes U+FFFD. */
void write_json_string(document *out, const char *text);
