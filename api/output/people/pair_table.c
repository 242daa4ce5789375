#include "api/output/people/pair_table.h"

static size_t count_scored(const evaluation *result)
{
    size_t scored = 0;
    for (size_t m = 0; m < result->report_count; m++)
        scored += result->reports[m].scored;
    return scored;
}

static bool has_delong_test(const evaluation *result)
{
    return result->task == CUTLINE_BINARY && count_scored(result) >= 2;
}

pair_line pair_line_of(const evaluation *result, const cutline_pair *pair)
{
    const size_t scored = count_scored(result);
    const bool delong = has_delong_test(result);
    pair_line line = {};
    pair_cell *next = line.cells;
    if (scored >= 2)
        *next++ = (pair_cell){"AUROC", prose_rate(pair->auroc_difference),
                              delong ? &pair->interval : nullptr};
    if (delong)
        *next++ = (pair_cell){"DeLong p", prose_p_value(pair->p_value), nullptr};
    if (!delong || scored < result->report_count)
        *next++ = (pair_cell){"Accuracy", prose_rate(pair->accuracy_difference), nullptr};
    *next++ = (pair_cell){"McNemar p", prose_p_value(pair->mcnemar_p_value), nullptr};
    if (delong)
        *next = (pair_cell){"Cost", prose_amount(pair->cost_difference), nullptr};
    return line;
}

bool pairs_have_intervals(const evaluation *result)
{
    return has_delong_test(result) || result->tested.count > 0;
}
