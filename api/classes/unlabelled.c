#include "api/classes/unlabelled.h"

#include "api/classes/ignore.h"
#include "api/classes/vocabulary.h"

/* `*marks` stays NULL if every row has a label. */
static bool mark_unlabelled(context *ctx, const table *batch, bool **marks)
{
    const uint32_t code = unlabelled_level(batch);
    if (code == LABEL_ABSENT)
        return true;
    if (!(*marks = context_allocate(ctx, batch->rows, sizeof **marks)))
        return false;
    bool any = false;
    for (size_t row = 0; row < batch->rows; row++)
        any |= (*marks)[row] = batch->labels.codes[row] == code;
    if (!any) {
        context_free(ctx, *marks);
        *marks = nullptr;
    }
    return true;
}

bool hide_unlabelled(resolver *r)
{
    table *batch = r->batch;
    bool *marks = nullptr;
    if (!mark_unlabelled(r->ctx, batch, &marks))
        return false;
    if (!marks)
        return true;
    double *counts = context_allocate(r->ctx, batch->rows, sizeof *counts);
    if (!counts) {
        context_free(r->ctx, marks);
        return false;
    }
    r->unlabelled = marks;
    r->sent_counts = batch->counts.numbers;
    for (size_t row = 0; row < batch->rows; row++)
        counts[row] = marks[row] ? 0 : r->sent_counts ? r->sent_counts[row] : 1;
    batch->counts.numbers = counts;
    return true;
}

void restore_unlabelled(resolver *r)
{
    table *batch = r->batch;
    if (!r->unlabelled)
        return;
    column_make_writable(batch, &batch->labels);
    for (size_t row = 0; row < batch->rows; row++)
        batch->labels.codes[row] = r->unlabelled[row] ? CUTLINE_NO_LABEL : batch->labels.codes[row];
    context_free(r->ctx, batch->counts.numbers);
    batch->counts.numbers = r->sent_counts;
    context_free(r->ctx, r->unlabelled);
    r->unlabelled = nullptr;
    r->resolved->partly_labelled = true;
}

table with_unlabelled(const resolver *r)
{
    table all = *r->batch;
    if (r->unlabelled)
        all.counts.numbers = r->sent_counts;
    return all;
}

bool assume_classes(const resolver *r)
{
    const label_set *positive = &r->chosen->positive;
    if (r->score_width == 1 && positive->count > 0)
        return class_add_all(r->ctx, r->classes, positive->items, 1);
    r->resolved->assumed_columns = r->score_width;
    return context_allows(r->ctx, LIMIT_classes, r->score_width) &&
           class_add_indices(r->ctx, r->classes, r->score_width > 2 ? r->score_width : 2);
}

bool remove_unlabelled(context *ctx, table *batch, const options *chosen)
{
    bool *marks = nullptr;
    if (!mark_unlabelled(ctx, batch, &marks))
        return false;
    if (marks)
        batch->rows_ignored += remove_marked_rows(batch, chosen, marks);
    context_free(ctx, marks);
    return batch->rows > 0 || problem_set(&ctx->problem, PROBLEM_NO_ROWS,
                                          "No row has a label, and a comparison needs some.");
}
