/* What every fuzzer of a reader checks. */
#pragma once

#include "tests/input/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Options that follow from the body, so that a saved input needs nothing else. */
reading reading_for(span body);

/* The outcome with the fast path off. The caller frees it. */
char *read_slowly(span body, reading how);

/* Aborts unless the fast path gives the same outcome, whatever the pieces, windows and threads. */
char *agreed_outcome(span body, reading how);

void require(bool holds, const char *found, const char *expected);
