#include "api/table/time_marks.h"

size_t mark_rows_outside(const table *batch, time_range range, bool *outside)
{
    const double *times = batch->times.numbers, from = (double)range.from, to = (double)range.to;
    const size_t rows = batch->rows;
    size_t marked = 0;
    for (size_t row = 0; row < rows; row++)
        marked += outside[row] = (times[row] < from) | (times[row] >= to);
    return marked;
}
