/* The rules for labels. Where one reading is not evident they refuse, because a guess would give
 * a plausible wrong answer. */
#include "api/classes/resolve.h"

#include "api/classes/columns.h"
#include "api/classes/evidence.h"
#include "api/classes/ignore.h"
#include "api/classes/recode.h"
#include "api/classes/unlabelled.h"
#include "api/classes/vocabulary.h"
#include "api/options/time_range.h"

#include <stdlib.h>

/* Adds the place of a cell to the problem. Rows that were dropped have shifted the rest. */
static bool at_cell(const resolver *r, role where, size_t row, size_t column)
{
    const name_list *names = &r->batch->columns[where].sources;
    const char *name = names->count > 0 ? names->items[column % names->count] : nullptr;
    bool shifted = r->batch->rows_dropped > 0 || r->batch->rows_ignored > 0 || r->batch->repeats ||
                   asks_for_range(r->chosen);
    problem_locate(&r->ctx->problem, name, shifted ? -1 : (int64_t)row, -1);
    return problem_state_place(&r->ctx->problem);
}

static const label *stated_positive(const resolver *r)
{
    return r->chosen->positive.count > 0 ? r->chosen->positive.items : nullptr;
}

static table_column *column_of(const resolver *r, role where)
{
    return &r->batch->columns[where];
}

/* ---- Codes ---------------------------------------------------------------------------------- */

typedef uint32_t code_finder(const resolver *r, const label *value);

static uint32_t class_code(const resolver *r, const label *value)
{
    uint32_t index = class_find(r->classes, value);
    if (index == LABEL_ABSENT || r->resolved->task != CUTLINE_BINARY)
        return index;
    return r->classes->items[index].text == r->resolved->pair[1].text;
}

static uint32_t bit_code([[maybe_unused]] const resolver *r, const label *value)
{
    bool is_bit = value->kind != LABEL_TEXT && (value->number == 0 || value->number == 1);
    return is_bit ? (uint32_t)value->number : LABEL_ABSENT;
}

static uint32_t true_bit_code(const resolver *r, const label *value)
{
    bool unknown =
        label_is_ignored(r->chosen, value) || strcmp(value->text, UNKNOWN_LABEL_TEXT) == 0;
    return unknown ? CUTLINE_NO_LABEL : bit_code(r, value);
}

static bool refuse_cell(const resolver *r, role where, size_t cell)
{
    const table_column *column = column_of(r, where);
    const label *value = &column->levels.items[column->codes[cell]];
    const char *text = value->text;
    if (where == ROLE_LABELS && column->width > 1 && is_soft_label(value))
        refuse_soft_label(r, value);
    else if (column->width > 1)
        REFUSE(r, INVALID_VALUE,
               "Rows of %s may hold only 0 and 1, one for each class, but one holds \"%.80s\".",
               name_of_role(where), text);
    else
        REFUSE(r, UNKNOWN_LABEL,
               "\"%.80s\" in %s is not among the classes, which are %s. Correct it, or list every "
               "class in `classes`.",
               text, name_of_role(where), list_labels(r->classes).text);
    return at_cell(r, where, cell / column->width, cell % column->width);
}

static bool recode(const resolver *r, role where, code_finder *code_of)
{
    table_column *column = column_of(r, where);
    if (column->width == 0)
        return true;
    uint32_t *map = context_allocate(r->ctx, column->levels.count, sizeof *map);
    if (!map)
        return false;
    for (size_t i = 0; i < column->levels.count; i++)
        map[i] = code_of(r, &column->levels.items[i]);
    const table rows = where == ROLE_LABELS ? *r->batch : with_unlabelled(r);
    size_t stray = recode_labels(&rows, column, map);
    context_free(r->ctx, map);
    return stray == NO_ROW || refuse_cell(r, where, stray);
}

/* ---- Rows of labels ------------------------------------------------------------------------- */

static bool arrange_bits(resolver *r, role where)
{
    table_column *column = column_of(r, where);
    return has_a_column_per_class(r, where, column->width) &&
           recode(r, where, where == ROLE_LABELS ? true_bit_code : bit_code) &&
           arrange_columns(r, where);
}

/* Makes a one-hot column a plain one, whose labels are the classes. */
static bool collapse(const resolver *r, role where)
{
    table_column *column = column_of(r, where);
    if (column->width < 2)
        return true;
    size_t row = first_row_not_one_hot(r->batch, column);
    if (row != NO_ROW) {
        REFUSE(r, INVALID_VALUE,
               "A row of %s does not hold exactly one 1, as one-hot classes must. If a row may "
               "have several classes or none, set `task=multilabel`.",
               name_of_role(where));
        return at_cell(r, where, row, 0);
    }
    collapse_one_hot(r->batch, column);
    label_set_free(r->ctx, &column->levels);
    return class_add_all(r->ctx, &column->levels, r->classes->items, r->classes->count);
}

static bool read_label_rows(resolver *r)
{
    table *batch = r->batch;
    if (!context_allows(r->ctx, LIMIT_classes, batch->labels.width) ||
        (!r->stated && !name_label_columns(r)) || !arrange_bits(r, ROLE_LABELS) ||
        (batch->predictions.width > 1 && !arrange_bits(r, ROLE_PREDICTIONS)))
        return false;

    bool multilabel = options_has(r->chosen, OPTION_TASK) ? r->chosen->task == CUTLINE_MULTILABEL
                                                          : !known_rows_are_one_hot(batch);
    if (!remove_unknown_rows(r, multilabel ? batch->labels.width : 1))
        return false;
    if (!multilabel)
        return collapse(r, ROLE_LABELS) && collapse(r, ROLE_PREDICTIONS);
    r->resolved->task = CUTLINE_MULTILABEL;
    return (batch->predictions.width == 0 ||
            has_a_column_per_class(r, ROLE_PREDICTIONS, batch->predictions.width)) &&
           (r->score_width == 0 || arrange_scores(r));
}

/* ---- Plain labels --------------------------------------------------------------------------- */

static bool add_unless_found(const resolver *r, const label *added)
{
    return class_find(r->classes, added) != LABEL_ABSENT || class_add(r->ctx, r->classes, added);
}

static bool all_of_kind(const label *labels, size_t count, bool text)
{
    for (size_t i = 0; i < count; i++)
        if ((labels[i].kind == LABEL_TEXT) != text)
            return false;
    return count > 0;
}

/* Names against their indices would make every prediction wrong. */
static bool spelt_alike(const resolver *r, const label *found, size_t labels, size_t count)
{
    bool text = found[0].kind == LABEL_TEXT;
    return !all_of_kind(found, labels, text) ||
           !all_of_kind(found + labels, count - labels, !text) ||
           REFUSE(r, AMBIGUOUS_LABELS,
                  "The labels are %s, such as \"%.80s\", but the predictions are %s, such as "
                  "\"%.80s\". Write both alike or, if no prediction is right, list them all in "
                  "`classes`.",
                  text ? "text" : "not text", found[0].text, text ? "not" : "text",
                  found[labels].text);
}

/* The labels that rows have, in an order that does not depend on the order of the rows. */
static bool gather_classes(const resolver *r)
{
    const table *batch = r->batch, all = with_unlabelled(r);
    const label_set *predicted = r->predicted ? r->predicted : &batch->predictions.levels;
    size_t count = 0, most = batch->labels.levels.count + predicted->count + 1;
    const label_set *wider = batch->wider ? &batch->wider->classes : &(label_set){};
    label *found = context_allocate(r->ctx, most + wider->count, sizeof *found);
    bool ok = found && find_used_labels(r->ctx, batch, &batch->labels, found, &count);
    size_t labels = count;
    for (size_t i = 0; ok && r->predicted && i < predicted->count; i++)
        found[count++] = predicted->items[i];
    ok = ok && (r->predicted || find_used_labels(r->ctx, &all, &all.predictions, found, &count));
    if (ok && count + wider->count == 0 && (!r->unlabelled || r->score_width == 0))
        ok = REFUSE(r, NO_ROWS, "Every row has weight or count 0. Send at least one that counts.");
    ok = ok && (count == 0 || spelt_alike(r, found, labels, count));
    for (size_t i = 0; ok && i < wider->count; i++)
        if (!label_is_ignored(r->chosen, &wider->items[i]))
            found[count++] = wider->items[i];
    if (ok)
        qsort(found, count, sizeof *found, label_order);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_unless_found(r, &found[i]);

    /* A batch may well have no positives. */
    if (ok && r->classes->count == 1 && stated_positive(r) &&
        class_find(r->classes, stated_positive(r)) == LABEL_ABSENT) {
        found[1] = *stated_positive(r);
        qsort(found, 2, sizeof *found, label_order);
        label_set_free(r->ctx, r->classes);
        ok = class_add_all(r->ctx, r->classes, found, 2);
    }
    context_free(r->ctx, found);
    return ok;
}

static bool read_plain_labels(resolver *r)
{
    if (asks_for(r, CUTLINE_MULTILABEL))
        return REFUSE(r, INVALID_OPTION,
                      "`task=multilabel` needs a row of 0 and 1 for each label, with two or more "
                      "values. These labels hold one class each.");
    if (r->batch->predictions.width > 1)
        return REFUSE(r, SHAPE_MISMATCH,
                      "Each label is one class, but each prediction is a row of %zu values. Send "
                      "both in one form, or send the rows as scores.",
                      r->batch->predictions.width);
    if (r->stated)
        return true;
    if (!gather_classes(r))
        return false;
    if (r->classes->count == 0)
        return assume_classes(r);
    return check_letter_case(r) && check_hard_labels(r) && check_no_void_label(r) &&
           check_not_models(r) && (r->score_width < 2 || infer_column_classes(r));
}

/* ---- The task ------------------------------------------------------------------------------- */

static bool choose_positive(const resolver *r)
{
    label pair[2];
    const label *positive = stated_positive(r);
    if (r->classes->count > 2 && !(positive && asks_for(r, CUTLINE_BINARY)))
        return REFUSE(
            r, AMBIGUOUS_LABELS,
            "There are %zu labels: %s. To judge one against the rest, set `positive` and "
            "`task=binary`; to judge them all, send a score for each class, or "
            "only predictions (`scores=none`). To skip a label's rows, name it in `ignore_label`.",
            r->classes->count, list_labels(r->classes).text);
    if (!positive && !evident_pair(r->classes, pair))
        return REFUSE(
            r, AMBIGUOUS_LABELS,
            "It is not evident which class is positive: the labels are %s. Set `positive` "
            "to the class that higher scores point to.",
            list_labels(r->classes).text);
    if (!positive && !class_add_all(r->ctx, r->classes, pair, 2))
        return false;

    uint32_t index = class_find(r->classes, positive ? positive : &pair[1]);
    if (index == LABEL_ABSENT)
        return REFUSE(r, UNKNOWN_LABEL,
                      "`positive` is \"%.80s\", but the labels are %s. Set it to one of them.",
                      positive ? positive->text : "", list_labels(r->classes).text);
    r->resolved->task = CUTLINE_BINARY;
    r->resolved->pair[1] = r->classes->items[index];
    if (r->classes->count == 2)
        r->resolved->pair[0] = r->classes->items[1 - index];
    return true;
}

static bool choose_task(const resolver *r)
{
    label pair[2];
    if (r->score_width == 1 && asks_for(r, CUTLINE_MULTICLASS))
        return REFUSE(r, INVALID_OPTION,
                      "`task=multiclass` needs a score for each class, but each row has one.");
    if (r->score_width > 2 && asks_for(r, CUTLINE_BINARY))
        return REFUSE(r, INVALID_OPTION,
                      "`task=binary` needs one or two scores in a row, but each row has %zu. Send "
                      "only the positive class's.",
                      r->score_width);
    bool suggests_binary = r->score_width == 1 || asks_for(r, CUTLINE_BINARY) ||
                           stated_positive(r) || evident_pair(r->classes, pair);
    if (suggests_binary && r->score_width <= 2 && !asks_for(r, CUTLINE_MULTICLASS))
        return choose_positive(r);
    r->resolved->task = CUTLINE_MULTICLASS;
    return true;
}

/* One column of a row of logits is no ranking: [[5, 3], [0, 1]] is a perfect model. */
static bool scores_are_rankable(const resolver *r)
{
    bool distances = r->chosen->metrics.direction == CUTLINE_LOWER;
    const table all = with_unlabelled(r);
    size_t row = distances || options_has(r->chosen, OPTION_TRANSFORM)
                     ? NO_ROW
                     : first_row_outside_unit_range(r->ctx, &all);
    if (row == NO_ROW)
        return true;
    REFUSE(r, TRANSFORM_NEEDED,
           "The rows of scores hold values outside [0, 1]. Set `transform=softmax` if they are "
           "logits, or `transform=none` to rank each column as it is.");
    return at_cell(r, ROLE_SCORES, row, 0);
}

/* Of two scores, softmax gives the first the sigmoid of their difference. */
static void keep_positive_scores(const resolver *r)
{
    size_t positive = label_set_find(r->classes, &r->resolved->pair[1]);
    if (r->resolved->transform == CUTLINE_TRANSFORM_SOFTMAX) {
        keep_score_margin(r->ctx, r->batch, positive);
        r->resolved->transform = CUTLINE_TRANSFORM_SIGMOID;
    } else {
        r->resolved->column_unused = !rows_sum_to_one(r->batch);
        keep_score_column(r->ctx, r->batch, positive);
    }
}

/* With two classes, what the prediction's class lacks of certainty is the other's. */
static bool undo_confidence(const resolver *r)
{
    if (r->score_width != 1 || r->batch->predictions.width == 0 || r->classes->count > 2)
        return REFUSE(r, INVALID_OPTION,
                      "`transform=confidence` needs two classes, and a prediction and one score in "
                      "each row. With more classes, send a score for each.");
    const table all = with_unlabelled(r);
    size_t row = first_row_outside_unit_range(r->ctx, &all);
    if (row != NO_ROW) {
        REFUSE(r, INVALID_VALUE, "With `transform=confidence`, scores must lie in [0, 1].");
        return at_cell(r, ROLE_SCORES, row, 0);
    }
    complement_where_negative(r->batch);
    return true;
}

static bool resolve_one_class_per_row(resolver *r)
{
    if (!context_allows(r->ctx, LIMIT_classes, r->classes->count) ||
        (r->score_width > 1 && !(arrange_scores(r) && check_column_order(r))) || !choose_task(r) ||
        !recode(r, ROLE_LABELS, class_code) || !recode(r, ROLE_PREDICTIONS, class_code) ||
        (r->score_width > 1 && !scores_are_rankable(r)))
        return false;
    if (r->score_width == 2 && r->resolved->task == CUTLINE_BINARY)
        keep_positive_scores(r);
    return check_not_confidence(r);
}

static bool holds_rows_of_models(const table_column *column)
{
    return column->sources.count > 1 && column->width >= 2 * column->sources.count &&
           column->width % column->sources.count == 0;
}

bool resolve_classes(context *ctx, table *batch, const options *chosen, const label_set *predicted,
                     resolved_classes *resolved)
{
    resolver r = {.ctx = ctx,
                  .batch = batch,
                  .chosen = chosen,
                  .resolved = resolved,
                  .classes = &resolved->classes,
                  .score_width = batch->scores.width,
                  .predicted = predicted,
                  .stated = chosen->classes.count > 0};
    bool confidence = chosen->transform == TRANSFORM_CONFIDENCE;
    resolved->transform = chosen->metrics.transform;
    if (holds_rows_of_models(&batch->scores) || holds_rows_of_models(&batch->predictions))
        return REFUSE(&r, SHAPE_MISMATCH,
                      "Several columns have a row of values each, so they are models. Compare "
                      "them, or send one.");
    if (chosen->classes.count == 1)
        return REFUSE(&r, INVALID_OPTION, "`classes` must list two or more labels, not only %s.",
                      list_labels(&chosen->classes).text);
    bool ok = class_add_all(ctx, r.classes, chosen->classes.items, chosen->classes.count) &&
              (predicted || remove_ignored_rows(&r)) && hide_unlabelled(&r) &&
              (batch->labels.width > 1 ? read_label_rows(&r) : read_plain_labels(&r)) &&
              (resolved->task == CUTLINE_MULTILABEL || resolve_one_class_per_row(&r)) &&
              (!confidence || undo_confidence(&r));
    restore_unlabelled(&r);
    context_free(ctx, r.label_order);
    if (ok && resolved->task != CUTLINE_BINARY && stated_positive(&r))
        return REFUSE(&r, INVALID_OPTION,
                      "`positive` applies only to a binary task, and this one is %s. Leave it out: "
                      "each class is judged against the rest.",
                      option_describe(OPTION_TASK)->choices[resolved->task]);
    return ok;
}
