/* Finds the labels to ignore, and closes up the table over their rows. */
#include "api/classes/ignore.h"

#include "api/classes/evidence.h"
#include "api/classes/recode.h"
#include "api/classes/vocabulary.h"
#include "api/options/time_range.h"

/* What torch's losses and the transformers library pad labels with. */
static const label usual_padding = {LABEL_NUMBER, "-100", -100};

static bool is_declared_class(const options *chosen, const label *value)
{
    return label_set_find(&chosen->classes, value) != LABEL_ABSENT ||
           is_stated_positive(chosen, value);
}

bool label_is_ignored(const options *chosen, const label *value)
{
    if (!options_has(chosen, OPTION_IGNORE_LABEL))
        return label_compare(value, &usual_padding) == 0 && !is_declared_class(chosen, value);
    return !ignores_no_label(chosen) && class_find(&chosen->ignore_label, value) != LABEL_ABSENT;
}

bool find_counted_predictions(context *ctx, const table *batch, const options *chosen, label *found,
                              size_t *count)
{
    const table_column *labels = &batch->labels, *predictions = &batch->predictions;
    if (predictions->width == 0)
        return true;
    size_t unseen = predictions->levels.count;
    bool *seen = context_zeroed(ctx, unseen + labels->levels.count, sizeof *seen);
    if (!seen)
        return false;
    bool *ignored = seen + unseen;
    for (size_t code = 0; chosen && code < labels->levels.count; code++)
        ignored[code] = label_is_ignored(chosen, &labels->levels.items[code]);
    const size_t width = predictions->width;
    for (size_t cell = 0; cell < batch->rows * width && unseen > 0; cell++) {
        const cutline_label code = predictions->codes[cell];
        if (!seen[code] && !ignored[labels->codes[cell / width]] &&
            row_is_present(batch, cell / width)) {
            seen[code] = true;
            found[(*count)++] = predictions->levels.items[code];
            unseen--;
        }
    }
    context_free(ctx, seen);
    return true;
}

size_t remove_marked_rows(table *batch, const options *chosen, const bool *marks)
{
    const time_range range = chosen_range(chosen);
    const double *times = asks_for_range(chosen) ? batch->times.numbers : nullptr;
    size_t outside = 0;
    for (size_t row = 0; times && row < batch->rows; row++)
        outside +=
            marks[row] && (times[row] < (double)range.from || times[row] >= (double)range.to);
    return table_remove_rows(batch, marks) - outside;
}

/* A row of several labels is ignored only if they all are. */
static void mark_rows(const table *batch, const bool *ignored, bool *marks)
{
    const cutline_label *codes = batch->labels.codes;
    size_t width = batch->labels.width;
    for (size_t row = 0; row < batch->rows; row++) {
        size_t cell = 0;
        while (width > 1 && cell + 1 < width && ignored[codes[row * width + cell]])
            cell++;
        marks[row] = ignored[codes[row * width + cell]];
    }
}

static bool remove_rows_of(const resolver *r, const bool *ignored)
{
    table *batch = r->batch;
    bool *marks = context_allocate(r->ctx, batch->rows, sizeof *marks);
    if (!marks)
        return false;
    mark_rows(batch, ignored, marks);
    batch->rows_ignored += remove_marked_rows(batch, r->chosen, marks);
    context_free(r->ctx, marks);
    return batch->rows > 0 ||
           REFUSE(r, NO_ROWS,
                  "Every row has a label that is ignored. Send some that count, or set "
                  "`ignore_label=none`.");
}

bool remove_ignored_rows(const resolver *r)
{
    const label_set *levels = &r->batch->labels.levels;
    uint32_t first = 0;
    while (first < levels->count && !label_is_ignored(r->chosen, &levels->items[first]))
        first++;
    if (first == levels->count)
        return true;
    if (!options_has(r->chosen, OPTION_IGNORE_LABEL) && !check_default_padding(r, first))
        return false;

    bool *ignored = context_allocate(r->ctx, levels->count, sizeof *ignored);
    for (size_t code = 0; ignored && code < levels->count; code++)
        ignored[code] = label_is_ignored(r->chosen, &levels->items[code]);
    bool ok = ignored && remove_rows_of(r, ignored);
    context_free(r->ctx, ignored);
    return ok;
}

bool remove_unknown_rows(const resolver *r, size_t least)
{
    table *batch = r->batch;
    size_t width = batch->labels.width;
    bool possible = false;
    for (size_t code = 0; code < batch->labels.levels.count; code++) {
        const label *value = &batch->labels.levels.items[code];
        possible |= value->kind == LABEL_TEXT || label_is_ignored(r->chosen, value);
    }
    if (!possible)
        return true;
    bool *marks = context_allocate(r->ctx, batch->rows, sizeof *marks);
    if (!marks)
        return false;
    for (size_t row = 0, cell = 0; row < batch->rows; row++) {
        size_t unknown = 0;
        for (size_t i = 0; i < width; i++)
            unknown += batch->labels.codes[cell++] == CUTLINE_NO_LABEL;
        marks[row] = unknown >= least;
    }
    size_t removed = remove_marked_rows(batch, r->chosen, marks);
    *(r->chosen->drop_missing ? &batch->rows_dropped : &batch->rows_ignored) += removed;
    context_free(r->ctx, marks);
    return batch->rows > 0 || REFUSE(r, NO_ROWS, "No row has labels that are known. Send some.");
}
