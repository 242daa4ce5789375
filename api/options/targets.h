/* The items of `at`, such as fpr:0.01. */
#pragma once

#include "api/options/kinds.h"

typedef struct target_list {
    size_t count, capacity;
    cutline_target *items;
} target_list;

extern const option_kind target_kind;
extern const option_storage target_list_storage;

/* The word before the colon. */
const char *target_kind_name(cutline_target_kind kind);
