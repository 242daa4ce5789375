/* The rules that give each column of a matrix its class. */
#include "api/classes/columns.h"

#include "api/classes/names.h"
#include "api/classes/recode.h"
#include "api/classes/vocabulary.h"

#include <math.h>
#include <stdcountof.h>
#include <string.h>

/* Leaves `named` empty unless each of the role's `width` columns has a name. */
static bool read_names(const planner *p, role where, size_t width, label_set *named)
{
    const name_list *names = &p->batch->columns[where].sources;
    return names->count != width || read_column_names(p->ctx, names, p->classes, p->stated, named);
}

static bool names_every_class(const planner *p, const label_set *named)
{
    return named->count > 0 && count_named(named, p->classes) == p->classes->count;
}

/* By name if all classes have a column; else by position, unless a name says otherwise. Numbers
 * say nothing then: data frames number their columns from 0 whatever the classes are. */
static bool order_columns(const planner *p, role where, const label_set *named, uint32_t *order)
{
    bool by_name = names_every_class(p, named);
    for (uint32_t i = 0; i < p->classes->count; i++) {
        const label *name = named->count > 0 ? &named->items[i] : nullptr;
        uint32_t by_its_name = name ? label_set_find(p->classes, name) : LABEL_ABSENT;
        uint32_t by_position = where != ROLE_LABELS && p->label_order ? p->label_order[i] : i;
        order[i] = by_name ? by_its_name : by_position;
        if (by_its_name != LABEL_ABSENT && by_its_name != order[i] && name->kind != LABEL_NUMBER)
            return REFUSE(p, AMBIGUOUS_LABELS,
                          "One column of %s is named after \"%.80s\" but stands where \"%.80s\" "
                          "belongs. Name every column after its class, or reorder them.",
                          name_of_role(where), name->text, p->classes->items[order[i]].text);
    }
    return true;
}

bool arrange_columns(planner *p, role where, void *cells, size_t cell_size)
{
    size_t width = p->classes->count;
    label_set named = {};
    uint32_t *order = context_allocate(p->ctx, width, sizeof *order);
    bool ok = order && read_names(p, where, width, &named) &&
              order_columns(p, where, &named, order) &&
              reorder_columns(p->ctx, cells, cell_size, p->batch->rows, width, order);
    label_set_free(p->ctx, &named);
    if (where == ROLE_LABELS)
        p->label_order = order;
    else
        context_free(p->ctx, order);
    return ok;
}

bool has_a_column_per_class(const planner *p, role where, size_t width)
{
    if (width == p->classes->count)
        return true;
    REFUSE(p, SHAPE_MISMATCH,
           "Each row of %s has %zu values, but there are %zu classes: %s. Send one value "
           "for each class.",
           name_of_role(where), width, p->classes->count, list_labels(p->classes).text);
    if (!p->stated && p->batch->labels.width == 1)
        problem_add(&p->ctx->problem, " To skip a label's rows, name it in `ignore_label`.");
    return false;
}

bool arrange_scores(planner *p)
{
    table_column *scores = &p->batch->scores;
    return has_a_column_per_class(p, ROLE_SCORES, p->score_width) &&
           arrange_columns(p, ROLE_SCORES, scores->cells, scores->cell_size);
}

bool name_label_columns(const planner *p)
{
    size_t width = p->batch->labels.width;
    label_set named = {};
    bool ok =
        read_names(p, ROLE_LABELS, width, &named) &&
        (named.count > 0 || p->score_width != width || read_names(p, ROLE_SCORES, width, &named)) &&
        (named.count > 0 || class_add_indices(p->ctx, &named, width));
    *p->classes = named;
    return ok;
}

static bool all_numbers(const label_set *classes)
{
    return classes->items[classes->count - 1].kind == LABEL_NUMBER; /* numbers sort first */
}

static bool all_indices(const label_set *classes, size_t width)
{
    bool indices = all_numbers(classes);
    for (size_t i = 0; indices && i < classes->count; i++) {
        double number = classes->items[i].number;
        indices = number >= 0 && number < (double)width && number == floor(number);
    }
    return indices;
}

static bool classes_by_position(const planner *p, label_set *columns)
{
    const label_set *seen = p->classes;
    label pair[2];
    if (all_indices(seen, p->score_width))
        return class_add_indices(p->ctx, columns, p->score_width);
    if (p->score_width == 2 && evident_pair(seen, pair))
        return class_add_all(p->ctx, columns, pair, 2);
    if (p->score_width == seen->count && all_numbers(seen))
        return class_add_all(p->ctx, columns, seen->items, seen->count);
    if (p->score_width < seen->count)
        return has_a_column_per_class(p, ROLE_SCORES, p->score_width);
    return REFUSE(p, AMBIGUOUS_LABELS,
                  "It is not evident which of the %zu score columns belongs to which of the labels "
                  "%s. List the class of each column, in order, in `classes`.",
                  p->score_width, list_labels(seen).text);
}

/* By position the negative class comes first, so "p_pos,p_neg" would be read upside down. */
static bool negative_may_be_first(const planner *p)
{
    static const label sides[] = {{LABEL_TEXT, "neg", 0},      {LABEL_TEXT, "pos", 0},
                                  {LABEL_TEXT, "no", 0},       {LABEL_TEXT, "yes", 0},
                                  {LABEL_TEXT, "negative", 0}, {LABEL_TEXT, "positive", 0},
                                  {LABEL_NUMBER, "0", 0},      {LABEL_NUMBER, "1", 1}};
    const name_list *names = &p->batch->scores.sources;
    label pair[2];
    if (names->count != 2 || p->chosen->positive.count > 0 || !evident_pair(p->classes, pair))
        return true;
    label_set words = {}, named = {};
    bool ok = class_add_all(p->ctx, &words, sides, countof(sides)) &&
              read_column_names(p->ctx, names, &words, false, &named);
    bool reversed = ok && count_named(&named, &words) == 2 &&
                    label_set_find(&words, &named.items[0]) % 2 == 1 &&
                    label_set_find(&words, &named.items[1]) % 2 == 0;
    label_set_free(p->ctx, &words);
    label_set_free(p->ctx, &named);
    return ok && (!reversed ||
                  REFUSE(p, AMBIGUOUS_LABELS,
                         "The score column \"%.80s\" stands where the negative class, %.80s, "
                         "belongs. Swap the two, or list the class of each column in `classes`.",
                         names->items[0], pair[0].text));
}

/* Whether the rows or the request bear out a class 0. */
static bool is_accounted_for(const planner *p, const label *zero)
{
    return label_set_find(p->classes, zero) != LABEL_ABSENT ||
           label_set_find(&p->chosen->ignore_label, zero) != LABEL_ABSENT ||
           is_stated_positive(p->chosen, zero);
}

bool infer_column_classes(planner *p)
{
    label_set columns = {};
    bool ok = context_allows(p->ctx, LIMIT_classes, p->score_width) &&
              read_names(p, ROLE_SCORES, p->score_width, &columns);
    if (ok && !names_every_class(p, &columns)) {
        label_set_free(p->ctx, &columns);
        p->by_position = true;
        ok = negative_may_be_first(p) && classes_by_position(p, &columns);
    }
    p->plan->zero_assumed = columns.count > 0 && strcmp(columns.items[0].text, "0") == 0 &&
                            !is_accounted_for(p, &columns.items[0]);
    label_set_free(p->ctx, p->classes);
    *p->classes = columns;
    return ok;
}
