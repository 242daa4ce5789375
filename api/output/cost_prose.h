/* Sentences on the decisions that go beyond one cut, which the text and HTML share. */
#pragma once

#include "api/output/document.h"
#include "api/report/result.h"

/* `owner` is the name of a model or a class, or NULL. `words` hold no users' text. */
typedef void cost_note_visitor(document *out, const char *owner, const char *words);

/* Gives a paragraph for each model, or for each of the first few classes, that has a band for
 * review, an outcome by expected cost or a cost under a matrix. */
void write_cost_notes(document *out, const evaluation *result, cost_note_visitor *visit);
