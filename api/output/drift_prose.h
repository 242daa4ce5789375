/* Sentences on drift and on rows with no label, which the text and HTML share. */
#pragma once

#include "api/output/cost_prose.h"

/* Gives no paragraph where the report has neither. */
void write_drift_notes(document *out, const evaluation *result, cost_note_visitor *visit);
