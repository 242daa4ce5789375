/* The rules for labels. Where one reading is not evident they refuse, because a guess would give
 * a plausible wrong answer. */
#include "api/classes/plan.h"

#include "api/classes/columns.h"
#include "api/classes/evidence.h"
#include "api/classes/ignore.h"
#include "api/classes/recode.h"
#include "api/classes/vocabulary.h"

#include <stdlib.h>

/* Adds the place of a cell to the problem. Rows that were dropped have shifted the rest. */
static bool at_cell(const planner *p, role where, size_t row, size_t column)
{
    const name_list *names = &p->batch->columns[where].sources;
    const char *name = names->count > 0 ? names->items[column % names->count] : nullptr;
    bool shifted = p->batch->rows_dropped > 0 || p->batch->rows_ignored > 0;
    problem_locate(&p->ctx->problem, name, shifted ? -1 : (int64_t)row, -1);
    return problem_state_place(&p->ctx->problem);
}

static const label *stated_positive(const planner *p)
{
    return p->chosen->positive.count > 0 ? p->chosen->positive.items : nullptr;
}

static table_column *column_of(const planner *p, role where)
{
    return &p->batch->columns[where];
}

/* ---- Codes ---------------------------------------------------------------------------------- */

typedef uint32_t code_finder(const planner *p, const label *value);

static uint32_t class_code(const planner *p, const label *value)
{
    uint32_t index = class_find(p->classes, value);
    if (index == LABEL_ABSENT || p->plan->task != CUTLINE_BINARY)
        return index;
    return p->classes->items[index].text == p->plan->pair[1].text;
}

static uint32_t bit_code(const planner *p, const label *value)
{
    (void)p;
    bool is_bit = value->kind != LABEL_TEXT && (value->number == 0 || value->number == 1);
    return is_bit ? (uint32_t)value->number : LABEL_ABSENT;
}

static bool refuse_cell(const planner *p, role where, size_t cell)
{
    const table_column *column = column_of(p, where);
    const label *value = &column->levels.items[column->codes[cell]];
    const char *text = value->text;
    if (where == ROLE_LABELS && column->width > 1 && is_soft_label(value))
        refuse_soft_label(p, value);
    else if (column->width > 1)
        REFUSE(p, INVALID_VALUE,
               "Rows of %s may hold only 0 and 1, one for each class, but one holds \"%.80s\".",
               name_of_role(where), text);
    else
        REFUSE(p, UNKNOWN_LABEL,
               "\"%.80s\" in %s is not among the classes, which are %s. Correct it, or list every "
               "class in `classes`.",
               text, name_of_role(where), list_labels(p->classes).text);
    return at_cell(p, where, cell / column->width, cell % column->width);
}

static bool recode(const planner *p, role where, code_finder *code_of)
{
    table_column *column = column_of(p, where);
    if (column->width == 0)
        return true;
    uint32_t *map = context_allocate(p->ctx, column->levels.count, sizeof *map);
    if (!map)
        return false;
    for (size_t i = 0; i < column->levels.count; i++)
        map[i] = code_of(p, &column->levels.items[i]);
    size_t stray = recode_labels(p->batch, column, map);
    context_free(p->ctx, map);
    return stray == NO_ROW || refuse_cell(p, where, stray);
}

/* ---- Rows of labels ------------------------------------------------------------------------- */

static bool arrange_bits(planner *p, role where)
{
    table_column *column = column_of(p, where);
    return has_a_column_per_class(p, where, column->width) && recode(p, where, bit_code) &&
           arrange_columns(p, where, column->codes, sizeof(cutline_label));
}

/* Makes a one-hot column a plain one, whose labels are the classes. */
static bool collapse(const planner *p, role where)
{
    table_column *column = column_of(p, where);
    if (column->width < 2)
        return true;
    size_t row = first_row_not_one_hot(p->batch, column);
    if (row != NO_ROW) {
        REFUSE(p, INVALID_VALUE,
               "A row of %s does not hold exactly one 1, as one-hot classes must. If a row may "
               "have several classes or none, set `task=multilabel`.",
               name_of_role(where));
        return at_cell(p, where, row, 0);
    }
    collapse_one_hot(p->batch, column);
    label_set_free(p->ctx, &column->levels);
    return class_add_all(p->ctx, &column->levels, p->classes->items, p->classes->count);
}

static bool read_label_rows(planner *p)
{
    table *batch = p->batch;
    if (!context_allows(p->ctx, LIMIT_classes, batch->labels.width) ||
        (!p->stated && !name_label_columns(p)) || !arrange_bits(p, ROLE_LABELS) ||
        (batch->predictions.width > 1 && !arrange_bits(p, ROLE_PREDICTIONS)))
        return false;

    bool multilabel = options_has(p->chosen, OPTION_TASK)
                          ? p->chosen->task == CUTLINE_MULTILABEL
                          : first_row_not_one_hot(batch, &batch->labels) != NO_ROW;
    if (!multilabel)
        return collapse(p, ROLE_LABELS) && collapse(p, ROLE_PREDICTIONS);
    if (p->comparing)
        return REFUSE(p, SHAPE_MISMATCH,
                      "A comparison takes one class in each row, and these labels are multilabel. "
                      "Compare the models on one label's column at a time.");
    p->plan->task = CUTLINE_MULTILABEL;
    return (batch->predictions.width == 0 ||
            has_a_column_per_class(p, ROLE_PREDICTIONS, batch->predictions.width)) &&
           (p->score_width == 0 || arrange_scores(p));
}

/* ---- Plain labels --------------------------------------------------------------------------- */

static bool add_unless_found(const planner *p, const label *added)
{
    return class_find(p->classes, added) != LABEL_ABSENT || class_add(p->ctx, p->classes, added);
}

static bool all_of_kind(const label *labels, size_t count, bool text)
{
    for (size_t i = 0; i < count; i++)
        if ((labels[i].kind == LABEL_TEXT) != text)
            return false;
    return count > 0;
}

/* Names against their indices would make every prediction wrong. */
static bool spelt_alike(const planner *p, const label *found, size_t labels, size_t count)
{
    bool text = found[0].kind == LABEL_TEXT;
    return !all_of_kind(found, labels, text) ||
           !all_of_kind(found + labels, count - labels, !text) ||
           REFUSE(p, AMBIGUOUS_LABELS,
                  "The labels are %s, such as \"%.80s\", but the predictions are %s, such as "
                  "\"%.80s\". Write both alike or, if no prediction is right, list them all in "
                  "`classes`.",
                  text ? "text" : "not text", found[0].text, text ? "not" : "text",
                  found[labels].text);
}

/* The labels that rows have, in an order that does not depend on the order of the rows. */
static bool gather_classes(const planner *p)
{
    const table *batch = p->batch;
    size_t count = 0, most = batch->labels.levels.count + batch->predictions.levels.count + 1;
    label *found = context_allocate(p->ctx, most, sizeof *found);
    bool ok = found && find_used_labels(p->ctx, batch, &batch->labels, found, &count);
    size_t labels = count;
    ok = ok && find_used_labels(p->ctx, batch, &batch->predictions, found, &count);
    if (ok && count == 0)
        ok = REFUSE(p, NO_ROWS, "Every row has weight or count 0. Send at least one that counts.");
    ok = ok && spelt_alike(p, found, labels, count);
    if (ok)
        qsort(found, count, sizeof *found, label_order);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_unless_found(p, &found[i]);

    /* A batch may well have no positives. */
    if (ok && p->classes->count == 1 && stated_positive(p) &&
        class_find(p->classes, stated_positive(p)) == LABEL_ABSENT) {
        found[1] = *stated_positive(p);
        qsort(found, 2, sizeof *found, label_order);
        label_set_free(p->ctx, p->classes);
        ok = class_add_all(p->ctx, p->classes, found, 2);
    }
    context_free(p->ctx, found);
    return ok;
}

static bool read_plain_labels(planner *p)
{
    if (asks_for(p, CUTLINE_MULTILABEL))
        return REFUSE(p, INVALID_OPTION,
                      "`task=multilabel` needs a row of 0 and 1 for each label, with two or more "
                      "values. These labels hold one class each.");
    if (p->batch->predictions.width > 1)
        return REFUSE(p, SHAPE_MISMATCH,
                      "Each label is one class, but each prediction is a row of %zu values. Send "
                      "both in one form, or send the rows as scores.",
                      p->batch->predictions.width);
    if (p->stated)
        return true;
    return gather_classes(p) && check_letter_case(p) && check_hard_labels(p) &&
           check_no_void_label(p) && check_not_models(p) &&
           (p->score_width < 2 || infer_column_classes(p));
}

/* ---- The task ------------------------------------------------------------------------------- */

static bool choose_positive(const planner *p)
{
    label pair[2];
    const label *positive = stated_positive(p);
    if (p->classes->count > 2 && !(positive && asks_for(p, CUTLINE_BINARY)))
        return REFUSE(
            p, AMBIGUOUS_LABELS,
            "There are %zu labels: %s. To judge one against the rest, set `positive` and "
            "`task=binary`; to judge them all, send a score for each class, or "
            "only predictions (`scores=none`). To skip a label's rows, name it in `ignore_label`.",
            p->classes->count, list_labels(p->classes).text);
    if (!positive && !evident_pair(p->classes, pair))
        return REFUSE(
            p, AMBIGUOUS_LABELS,
            "It is not evident which class is positive: the labels are %s. Set `positive` "
            "to the class that higher scores point to.",
            list_labels(p->classes).text);
    if (!positive && !class_add_all(p->ctx, p->classes, pair, 2))
        return false;

    uint32_t index = class_find(p->classes, positive ? positive : &pair[1]);
    if (index == LABEL_ABSENT)
        return REFUSE(p, UNKNOWN_LABEL,
                      "`positive` is \"%.80s\", but the labels are %s. Set it to one of them.",
                      positive ? positive->text : "", list_labels(p->classes).text);
    p->plan->task = CUTLINE_BINARY;
    p->plan->pair[1] = p->classes->items[index];
    if (p->classes->count == 2)
        p->plan->pair[0] = p->classes->items[1 - index];
    return true;
}

static bool choose_task(const planner *p)
{
    label pair[2];
    if (p->score_width == 1 && asks_for(p, CUTLINE_MULTICLASS))
        return REFUSE(p, INVALID_OPTION,
                      "`task=multiclass` needs a score for each class, but each row has one.");
    if (p->score_width > 2 && asks_for(p, CUTLINE_BINARY))
        return REFUSE(p, INVALID_OPTION,
                      "`task=binary` needs one or two scores in a row, but each row has %zu. Send "
                      "only the positive class's.",
                      p->score_width);
    bool suggests_binary = p->score_width == 1 || asks_for(p, CUTLINE_BINARY) ||
                           stated_positive(p) || evident_pair(p->classes, pair);
    if (suggests_binary && p->score_width <= 2 && !asks_for(p, CUTLINE_MULTICLASS))
        return choose_positive(p);
    p->plan->task = CUTLINE_MULTICLASS;
    return true;
}

/* One column of a row of logits is no ranking: [[5, 3], [0, 1]] is a perfect model. */
static bool scores_are_rankable(const planner *p)
{
    size_t row =
        options_has(p->chosen, OPTION_TRANSFORM) ? NO_ROW : first_row_outside_unit_range(p->batch);
    if (row == NO_ROW)
        return true;
    REFUSE(p, TRANSFORM_NEEDED,
           "The rows of scores hold values outside [0, 1]. Set `transform=softmax` if they are "
           "logits, or `transform=none` to rank each column as it is.");
    return at_cell(p, ROLE_SCORES, row, 0);
}

/* Of two scores, softmax gives the first the sigmoid of their difference. */
static void keep_positive_scores(const planner *p)
{
    size_t positive = label_set_find(p->classes, &p->plan->pair[1]);
    if (p->plan->transform == CUTLINE_TRANSFORM_SOFTMAX) {
        keep_score_margin(p->ctx, p->batch, positive);
        p->plan->transform = CUTLINE_TRANSFORM_SIGMOID;
    } else {
        p->plan->column_unused = !rows_sum_to_one(p->batch);
        keep_score_column(p->ctx, p->batch, positive);
    }
}

/* With two classes, what the prediction's class lacks of certainty is the other's. */
static bool undo_confidence(const planner *p)
{
    if (p->comparing || p->score_width != 1 || p->batch->predictions.width == 0 ||
        p->classes->count > 2)
        return REFUSE(p, INVALID_OPTION,
                      "`transform=confidence` needs two classes, and a prediction and one score in "
                      "each row. %s",
                      p->comparing ? "To compare models, send the positive class's score from each."
                                   : "With more classes, send a score for each.");
    size_t row = first_row_outside_unit_range(p->batch);
    if (row != NO_ROW) {
        REFUSE(p, INVALID_VALUE, "With `transform=confidence`, scores must lie in [0, 1].");
        return at_cell(p, ROLE_SCORES, row, 0);
    }
    complement_where_negative(p->batch);
    return true;
}

static bool plan_one_class_per_row(planner *p)
{
    if (!context_allows(p->ctx, LIMIT_classes, p->classes->count) ||
        (p->score_width > 1 && !(arrange_scores(p) && check_column_order(p))) || !choose_task(p) ||
        !recode(p, ROLE_LABELS, class_code) || !recode(p, ROLE_PREDICTIONS, class_code) ||
        (p->score_width > 1 && !scores_are_rankable(p)))
        return false;
    if (p->score_width == 2 && p->plan->task == CUTLINE_BINARY)
        keep_positive_scores(p);
    return check_not_confidence(p);
}

bool plan_classes(context *ctx, table *batch, const options *chosen, bool comparing,
                  class_plan *plan)
{
    planner p = {.ctx = ctx,
                 .batch = batch,
                 .chosen = chosen,
                 .plan = plan,
                 .classes = &plan->classes,
                 .score_width = comparing ? 1 : batch->scores.width,
                 .comparing = comparing,
                 .stated = chosen->classes.count > 0};
    bool confidence = chosen->transform == TRANSFORM_CONFIDENCE;
    plan->transform = chosen->metrics.transform;
    if (chosen->classes.count == 1)
        return REFUSE(&p, INVALID_OPTION, "`classes` must list two or more labels, not only %s.",
                      list_labels(&chosen->classes).text);
    bool ok = class_add_all(ctx, p.classes, chosen->classes.items, chosen->classes.count) &&
              remove_ignored_rows(&p) &&
              (batch->labels.width > 1 ? read_label_rows(&p) : read_plain_labels(&p)) &&
              (plan->task == CUTLINE_MULTILABEL || plan_one_class_per_row(&p)) &&
              (!confidence || undo_confidence(&p));
    context_free(ctx, p.label_order);
    if (ok && plan->task != CUTLINE_BINARY && stated_positive(&p))
        return REFUSE(&p, INVALID_OPTION,
                      "`positive` applies only to a binary task, and this one is %s. Leave it out: "
                      "each class is judged against the rest.",
                      option_describe(OPTION_TASK)->choices[plan->task]);
    return ok;
}
