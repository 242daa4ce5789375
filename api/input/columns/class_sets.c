/* Finds the classes that the sets name, and gives each a cell in every row. */
#include "api/input/columns/class_sets.h"

#include "api/classes/vocabulary.h"
#include "api/input/columns/nested.h"

#include <stdlib.h>

static column *holder_of(column *source)
{
    return source->nested->items ? source->nested->items : source;
}

static bool holds_only_bits(const label_set *levels)
{
    for (size_t i = 0; i < levels->count; i++) {
        const label *value = &levels->items[i];
        if (value->kind == LABEL_TEXT || (value->number != 0 && value->number != 1))
            return false;
    }
    return true;
}

/* Predictions may come as rows of 0 and 1 though the labels are sets. Several columns are classes,
 * unless they are models. */
static bool predicts_sets(const builder *columns, const column *source, bool classes_stated)
{
    const bool bits = classes_stated && !source->nested->items && source->width > 1 &&
                      source->width == columns->in.chosen->classes.count &&
                      holds_only_bits(&source->labels);
    return !bits && (columns->used[ROLE_PREDICTIONS].count == 1 || columns->in.comparing);
}

static bool add_levels(context *ctx, label_set *classes, column *source)
{
    return class_add_all(ctx, classes, holder_of(source)->labels.items,
                         holder_of(source)->labels.count);
}

static bool list_in_order(context *ctx, const label_set *found, label_set *classes)
{
    label *sorted = context_allocate(ctx, found->count + 1, sizeof *sorted);
    if (!sorted)
        return false;
    for (size_t i = 0; i < found->count; i++)
        sorted[i] = found->items[i];
    qsort(sorted, found->count, sizeof *sorted, label_order);
    const char *variants[2];
    bool ok = find_case_variants(ctx, sorted, found->count, variants) &&
              (!variants[0] ||
               problem_set(&ctx->problem, PROBLEM_AMBIGUOUS_LABELS,
                           "The labels \"%.80s\" and \"%.80s\" differ only in letter case. Spell "
                           "them alike, or list every class in `classes`.",
                           variants[0], variants[1])) &&
              class_add_all(ctx, classes, sorted, found->count);
    context_free(ctx, sorted);
    return ok;
}

static bool find_classes(builder *columns)
{
    context *ctx = columns->in.ctx;
    options *chosen = columns->in.chosen;
    label_set found = {};
    const column_list *predictions = &columns->used[ROLE_PREDICTIONS];
    bool ok = add_levels(ctx, &found, columns->used[ROLE_LABELS].items[0]);
    for (size_t i = 0; ok && i < predictions->count; i++)
        ok = !predicts_sets(columns, predictions->items[i], false) ||
             add_levels(ctx, &found, predictions->items[i]);
    ok = ok && context_allows(ctx, LIMIT_classes, found.count);
    if (ok && (columns->used[ROLE_SCORES].count > 0 || found.count < 2))
        ok = problem_set(&ctx->problem, PROBLEM_AMBIGUOUS_LABELS,
                         "Sets of labels do not show %s. List every class, in order, in `classes`.",
                         found.count < 2 ? "two classes here" : "the class of each score column");
    ok = ok && list_in_order(ctx, &found, &chosen->classes);
    chosen->given[OPTION_CLASSES] = true;
    label_set_free(ctx, &found);
    return ok;
}

/* `places` gives the class of each of the column's labels. */
static bool spell_out_row(column *source, size_t row, const uint32_t *places, cutline_label *bits)
{
    const column *holder = holder_of(source);
    const label_set *classes = &source->in->chosen->classes;
    row_extent set = column_row_extent(source, row);
    bool missing = set.length == COLUMN_MISSING;
    for (size_t i = 0; !missing && i < set.length; i++) {
        uint32_t code = column_code(holder, set.first + i);
        if ((missing = code == COLUMN_MISSING))
            break;
        const label *value = &holder->labels.items[code];
        if (places[code] == LABEL_ABSENT)
            return column_refuse(source, row, PROBLEM_UNKNOWN_LABEL,
                                 "has \"%.80s\", which is not among the classes: %s. Correct it, "
                                 "or list every class in `classes`.",
                                 value->text, list_labels(classes).text);
        if (bits[places[code]] && value->kind != LABEL_TEXT)
            return column_refuse(source, row, PROBLEM_SHAPE_MISMATCH,
                                 "lists %.40s twice in a set. If rows hold a 0 or 1 for each "
                                 "class, give them all one length.",
                                 value->text);
        bits[places[code]] = 1;
    }
    if (missing)
        memset(bits, 0xFF, classes->count * sizeof *bits);
    return true;
}

static bool spell_out(column *source)
{
    context *ctx = source->in->ctx;
    const label_set *classes = &source->in->chosen->classes, *levels = &holder_of(source)->labels;
    size_t rows = source->rows, width = classes->count;
    if (!context_allows(ctx, LIMIT_scores, rows * width))
        return false;
    uint32_t *places = context_allocate(ctx, levels->count + 1, sizeof *places);
    cutline_label *bits = places ? context_zeroed(ctx, rows, width * sizeof *bits) : nullptr;
    bool ok = bits;
    for (size_t code = 0; ok && code < levels->count; code++)
        places[code] = class_find(classes, &levels->items[code]);
    for (size_t row = 0; ok && row < rows; row++)
        ok = spell_out_row(source, row, places, bits + row * width);
    context_free(ctx, places);
    if (!ok) {
        context_free(ctx, bits);
        return false;
    }
    column_replace_cells(source, bits, rows, width);
    label_set_free(ctx, &source->labels);
    return class_add_indices(ctx, &source->labels, 2);
}

bool spell_out_class_sets(builder *columns)
{
    const column_list *predictions = &columns->used[ROLE_PREDICTIONS];
    const bool stated = columns->in.chosen->classes.count > 0;
    bool ok = (stated || find_classes(columns)) && spell_out(columns->used[ROLE_LABELS].items[0]);
    for (size_t i = 0; ok && i < predictions->count; i++)
        ok = !predicts_sets(columns, predictions->items[i], stated) ||
             spell_out(predictions->items[i]);
    return ok;
}
