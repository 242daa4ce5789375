/* What an evaluation adds for a comparison: its models, and the options that concern them. */
#pragma once

#include "api/options/options.h"

/* A model's own columns, for the library. */
cutline_model library_model(const table_column *scores, const table_column *predictions,
                            const options *chosen);

/* The models of a table whose classes are resolved. Both lists borrow from it. */
typedef struct model_list {
    cutline_model *columns;
    char **names;
} model_list;

[[nodiscard]] bool model_list_make(context *ctx, const table *batch, const options *chosen,
                                   model_list *made);
void model_list_free(context *ctx, model_list *models);

/* Finds `baseline`, and checks a list of thresholds against the models. */
[[nodiscard]] bool choose_model_settings(context *ctx, const table *batch, const options *chosen,
                                         cutline_task task, cutline_options *settings);
