/* The JSON report: the tree of fields, as it is. */
#pragma once

#include "api/output/document.h"
#include "api/report/cursor.h"

void write_json(document *out, const evaluation *result);

/* One field, with all that it holds. */
void write_json_value(document *out, const cursor *at);
