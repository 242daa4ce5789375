/* The cells of the table of `points`, for any writer to lay out. */
#pragma once

#include "api/report/result.h"

constexpr size_t TARGET_COLUMNS = 7;

typedef struct target_row {
    bool headings;
    const char *owner; /* the model or class; nullptr in a binary report of one model */
    const char *cells[TARGET_COLUMNS];
} target_row;

typedef void target_row_visitor(void *argument, const target_row *row);

/* The headings, and then a row for each target of each model or class. */
void each_target_row(const evaluation *result, target_row_visitor *visit, void *argument);
