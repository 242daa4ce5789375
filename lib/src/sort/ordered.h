/* Rows that come in order of score, either way, need no sort. */
#pragma once

#include "sort/entry.h"

typedef enum cl_order : uint8_t { CL_UNORDERED, CL_FALLING, CL_RISING } cl_order;

/* Rows with masses pass for unordered. Most others that are so are told at once. */
[[nodiscard]] bool cl_find_order(cl_job *job, const cutline_data *data, cl_order *order);

/* The row that has a place among the sorted rows. */
static inline size_t cl_row_at(const cutline_data *data, cl_order order, size_t place)
{
    return order == CL_FALLING ? place : data->rows - 1 - place;
}

void cl_copy_in_order(const cl_job *job, const cutline_data *data, cl_order order, cl_range places,
                      cl_entry *to);
