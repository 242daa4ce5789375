/* A gate's verdict in words, which text, Markdown and HTML share. */
#pragma once

#include "api/output/document.h"
#include "api/report/result.h"

/* "PASSED: all 3 requirements hold." It has no users' text. */
void write_verdict_headline(document *out, const evaluation *result);

/* One sentence, such as "groups.auroc >= 0.8 fails for north: it is 0.71." It may hold users' text.
 */
void write_check_sentence(document *out, const check *outcome);
