#include "api/options/costs.h"

/* A stored run has its column even where a report's option gives a number, or "none". */
static bool uses_column(const table *batch, const options *chosen, role which)
{
    return batch->columns[which].width > 0 &&
           (!options_has(chosen, role_option(which)) || chosen->columns[which].count > 0);
}

const double *cost_column(const table *batch, const options *chosen, role which)
{
    return uses_column(batch, chosen, which) ? batch->columns[which].numbers : nullptr;
}

/* The first of the costs in money that is in force, or ROLE_COUNT. */
static role first_money_cost(const table *batch, const options *chosen)
{
#define X(NAME, name, ...)                                                                         \
    if (!isnan(chosen->metrics.name) || uses_column(batch, chosen, ROLE_##NAME))                   \
        return ROLE_##NAME;
    COST_ROLES(X)
#undef X
    return ROLE_COUNT;
}

bool has_money_costs(const table *batch, const options *chosen)
{
    return first_money_cost(batch, chosen) != ROLE_COUNT;
}

static bool refuse_ratio(context *ctx, const table *batch, const options *chosen, role money)
{
    const char *name = name_of_role(money);
    problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                "`cost_ratio` and `%s` both say what errors cost. Leave out `cost_ratio`", name);
    if (uses_column(batch, chosen, money) && !options_has(chosen, role_option(money)))
        return problem_add(&ctx->problem, ", or ignore that column with `%s=none`.", name);
    return problem_add(&ctx->problem, ", or the costs in money.");
}

static bool matrix_fits(context *ctx, size_t cells, const cutline_data *data)
{
    if (cells == 0 || data->task != CUTLINE_MULTICLASS) /* the library refuses other tasks */
        return true;
    if (data->classes > MOST_COST_MATRIX_CLASSES)
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "`cost_matrix` is for up to %zu classes, and there are %zu.",
                           MOST_COST_MATRIX_CLASSES, data->classes);
    return cells == data->classes * data->classes ||
           problem_set(
               &ctx->problem, PROBLEM_INVALID_OPTION,
               "`cost_matrix` has %zu values, but there are %zu classes. Give a row for each "
               "true class and a column for each decision, in the order of `classes`.",
               cells, data->classes);
}

bool apply_costs(context *ctx, const table *batch, const options *chosen, const cutline_data *data,
                 cutline_options *settings)
{
    const role money = first_money_cost(batch, chosen);
    if (money != ROLE_COUNT && options_has(chosen, OPTION_COST_RATIO))
        return refuse_ratio(ctx, batch, chosen, money);
    settings->cost_matrix = chosen->cost_matrix.items;
    if (money != ROLE_COUNT || settings->cost_matrix)
        settings->parts |= CUTLINE_PART(BY_EXPECTED_COST);
    return matrix_fits(ctx, chosen->cost_matrix.count, data);
}
