/* The members that `require` adds. */
#pragma once

#include "api/report/fields/row.h"

extern const field check_entry;

void find_verdict(cursor *at);
void find_checks(cursor *at);

// clang-format off
#define VERDICT_FIELDS(when)                                                                       \
    FOUND(passed, FIELD_FLAG, find_verdict, .needs = IF_GATED | (when), .always = true),           \
    LIST(checks, find_checks, &check_entry, .needs = IF_GATED | (when), .always = true)
// clang-format on
