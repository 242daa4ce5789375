/* Evaluates CSV text, renders it, and reads the result back with libxml2. */
#pragma once

#include "api/evaluation/evaluation.h"
#include "api/output/people/html.h"
#include "api/output/plots/svg.h"

#include <criterion/criterion.h>

/* There is one case at a time, which forget_case ends: make that the suite's `fini`. */
const evaluation *evaluate_csv(const char *query, const char *csv);
const evaluation *compare_csv(const char *query, const char *csv);
void forget_case();
context *case_context();

/* Seeded rows under "label,score,rival,site", with `sites` distinct sites. */
const char *binary_rows(size_t rows, double prevalence, size_t sites);

/* Seeded rows under "label,score", of which 0.1% are positive and most score near 0. */
const char *rare_rows(size_t rows);

/* Seeded rows under "label,prediction,site"; or, as JSON, labels with rows of scores. */
const char *predicted_rows(size_t rows, size_t classes);
const char *scored_rows(size_t rows, size_t classes);

/* Each must give well-formed XML, which the queries below then read. */
bool render_svg(plot_kind plot);
void render_html();
size_t rendered_bytes();

/* XPath, with no namespaces. A text lasts until the next query. */
[[gnu::format(printf, 1, 2)]]
double number_at(const char *format, ...);
[[gnu::format(printf, 1, 2)]]
const char *text_at(const char *format, ...);
