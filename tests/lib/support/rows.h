/* Reading and rearranging the rows of a batch. */
#pragma once

#include "scenario.h"

size_t label_width(const cutline_data *data);
size_t score_width(const cutline_data *data);
double row_mass(const cutline_data *data, size_t row);

/* Whether `marks`, the labels or the predictions, put a row in the class of score column k. */
bool is_marked(const cutline_data *data, const cutline_label *marks, size_t row, size_t k);

/* A batch made of these rows of `data`, in this order. */
cutline_data pick_rows(const cutline_data *data, const size_t *rows, size_t count);

/* A batch that holds each row as many times as `times` says. */
cutline_data repeat_rows(const cutline_data *data, const double *times);

cutline_data rows_of_group(const cutline_data *data, uint32_t group);

/* `column` multiplied by `factor`. NULL stands for a column of ones. */
double *scaled(const double *column, size_t count, double factor);
