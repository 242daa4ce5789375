/* The fields of a pair's `tests`. */
#pragma once

#include "api/report/field.h"

/* The list's finder, for a cursor at a pair, and its item. */
void find_tests(cursor *at);
extern const field test_entry;
