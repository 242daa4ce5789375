/* Says the result of a test between two models in words. */
#pragma once

#include "api/output/document.h"
#include "api/report/result.h"

/* Appends plain text, which holds users' names. */
void write_test_sentence(document *out, const evaluation *result, const cutline_pair *pair,
                         size_t index);
