#include "api/evaluation/comparison.h"

cutline_model library_model(const table_column *scores, const table_column *predictions,
                            const options *chosen)
{
    const bool narrow = has_floats(scores);
    return (cutline_model){.scores = narrow ? nullptr : scores->numbers,
                           .scores_f32 = narrow ? scores->floats : nullptr,
                           .predictions = predictions->codes,
                           .score_type = options_has(chosen, OPTION_SCORE_TYPE) ? chosen->score_type
                                                                                : scores->sent_as};
}

bool model_list_make(context *ctx, const table *batch, const options *chosen, model_list *made)
{
    made->columns = context_allocate(ctx, batch->model_count, sizeof *made->columns);
    made->names =
        made->columns ? context_allocate(ctx, batch->model_count, sizeof(char *)) : nullptr;
    for (size_t m = 0; made->names && m < batch->model_count; m++) {
        const table_model *model = &batch->models[m];
        made->columns[m] = library_model(&model->scores, &model->predictions, chosen);
        made->names[m] = model->name;
    }
    return made->names;
}

void model_list_free(context *ctx, model_list *models)
{
    context_free(ctx, models->columns);
    context_free(ctx, models->names);
}

/* Ends the problem's detail with the first few models. Returns false. */
static bool list_models(problem *failure, const table *batch)
{
    constexpr size_t MOST_LISTED = 8;
    for (size_t m = 0; m < batch->model_count && m < MOST_LISTED; m++)
        problem_add(failure, "%s\"%.48s\"", m ? ", " : " The models are ", batch->models[m].name);
    return problem_add(failure, batch->model_count > MOST_LISTED ? " and more." : ".");
}

bool choose_model_settings(context *ctx, const table *batch, const options *chosen,
                           cutline_task task, cutline_options *settings)
{
    problem *failure = &ctx->problem;
    const size_t models = batch->model_count, thresholds = chosen->thresholds.count;
    if (models == 0)
        return chosen->baseline.count == 0 ||
               problem_set(failure, PROBLEM_INVALID_OPTION,
                           "`baseline` applies only to a comparison. Send the models to compare.");
    if (task == CUTLINE_BINARY && thresholds > 0 && thresholds != models) {
        problem_set(failure, PROBLEM_INVALID_OPTION,
                    "`threshold` lists %zu values. Give one, or one for each model in order.",
                    thresholds);
        return list_models(failure, batch);
    }
    if (chosen->baseline.count == 0)
        return true;
    settings->baseline = table_find_model(batch, chosen->baseline.items[0]);
    if (settings->baseline < models)
        return true;
    problem_set(failure, PROBLEM_INVALID_OPTION, "`baseline` is \"%.80s\", which is no model.",
                chosen->baseline.items[0]);
    return list_models(failure, batch);
}
