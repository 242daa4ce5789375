#include "api/report/condition.h"

#include "api/options/costs.h"

#include <math.h>

static conditions where(bool holds, conditions which)
{
    return holds ? which : 0;
}

conditions conditions_of(const evaluation *result)
{
    static constexpr conditions tasks[] = {[CUTLINE_BINARY] = IF_BINARY | IF_ONE_CLASS_A_ROW,
                                           [CUTLINE_MULTICLASS] =
                                               IF_MULTICLASS | IF_MANY_CLASSES | IF_ONE_CLASS_A_ROW,
                                           [CUTLINE_MULTILABEL] = IF_MULTILABEL | IF_MANY_CLASSES};
    const cutline_options *asked = &result->settings;
    const table *batch = result->batch;
    bool gated = result->options->requirements.count > 0;
    bool fitted = result->reports && has_fitted_threshold(result->reports);
    return tasks[result->task] | (result->model_names ? IF_COMPARING : IF_ONE_MODEL) |
           (result->group_columns > 1 ? IF_CROSSED : IF_UNCROSSED) |
           where(asked->baseline != CUTLINE_NO_BASELINE, IF_BASELINE) | where(gated, IF_GATED) |
           where(gated && !isnan(result->options->metrics.assurance), IF_ASSURED_GATE) |
           where(batch->groups.width > 0, IF_GROUPS) |
           where(has_money_costs(batch, result->options), IF_PRICED) |
           where(!isnan(asked->review_cost), IF_REVIEW) |
           where(asked->cost_matrix, IF_COST_MATRIX) | where(asked->test_count > 0, IF_TESTED) |
           where(asked->top_k > 0, IF_TOP_K) |
           where(!isnan(asked->confidence) || asked->bootstrap > 0, IF_INTERVALS) |
           where(asked->bootstrap > 0, IF_BOOTSTRAP) | where(asked->at_count > 0, IF_AT) |
           where(!isnan(asked->assurance), IF_ASSURANCE) | where(asked->max_points > 0, IF_CURVES) |
           where(asked->transform != CUTLINE_TRANSFORM_NONE, IF_TRANSFORMED) |
           where(asked->worst > 0, IF_WORST) | where(table_is_scored(batch), IF_SCORED) |
           where(asked->class_curves, IF_CLASS_CURVES) | where(!fitted, IF_UNFITTED) |
           where(result->partly_labelled, IF_UNLABELLED) | where(asked->reference, IF_REFERENCE) |
           where(result->options->drop_missing || batch->rows_dropped > 0, IF_DROPPING) |
           where(batch->rows_ignored > 0, IF_IGNORING) | where(result->batches > 0, IF_STORED);
}

bool problem_add_condition(problem *out, conditions unmet)
{
    switch ((enum condition_bit)__builtin_ctzll(unmet)) {
#define X(name, words)                                                                             \
    case CONDITION_##name:                                                                         \
        return problem_add(out, words ".");
        CONDITIONS(X)
#undef X
    }
    return false;
}
