/* The rules that give each column of a matrix its class. */
#include "api/classes/columns.h"

#include "api/classes/names.h"
#include "api/classes/recode.h"
#include "api/classes/vocabulary.h"

#include <math.h>
#include <stdcountof.h>
#include <string.h>

/* Leaves `named` empty unless each of the role's `width` columns has a name. */
static bool read_names(const resolver *r, role where, size_t width, label_set *named)
{
    const name_list *names = &r->batch->columns[where].sources;
    return names->count != width || read_column_names(r->ctx, names, r->classes, r->stated, named);
}

static bool names_every_class(const resolver *r, const label_set *named)
{
    return named->count > 0 && count_named(named, r->classes) == r->classes->count;
}

/* By name if all classes have a column; else by position, unless a name says otherwise. Numbers
 * say nothing then: data frames number their columns from 0 whatever the classes are. */
static bool order_columns(const resolver *r, role where, const label_set *named, uint32_t *order)
{
    bool by_name = names_every_class(r, named);
    for (uint32_t i = 0; i < r->classes->count; i++) {
        const label *name = named->count > 0 ? &named->items[i] : nullptr;
        uint32_t by_its_name = name ? label_set_find(r->classes, name) : LABEL_ABSENT;
        uint32_t by_position = where != ROLE_LABELS && r->label_order ? r->label_order[i] : i;
        order[i] = by_name ? by_its_name : by_position;
        if (by_its_name != LABEL_ABSENT && by_its_name != order[i] && name->kind != LABEL_NUMBER)
            return REFUSE(r, AMBIGUOUS_LABELS,
                          "One column of %s is named after \"%.80s\" but stands where \"%.80s\" "
                          "belongs. Name every column after its class, or reorder them.",
                          name_of_role(where), name->text, r->classes->items[order[i]].text);
    }
    return true;
}

static bool move_columns(const resolver *r, table_column *column, const uint32_t *order)
{
    size_t width = r->classes->count;
    for (size_t i = 0; i < width; i++)
        if (order[i] != i)
            column_make_writable(r->batch, column);
    return reorder_columns(r->ctx, column->cells, column->cell_size, r->batch->rows, width, order);
}

bool arrange_columns(resolver *r, role where)
{
    size_t width = r->classes->count;
    label_set named = {};
    uint32_t *order = context_allocate(r->ctx, width, sizeof *order);
    bool ok = order && read_names(r, where, width, &named) &&
              order_columns(r, where, &named, order) &&
              move_columns(r, &r->batch->columns[where], order);
    label_set_free(r->ctx, &named);
    if (where == ROLE_LABELS)
        r->label_order = order;
    else
        context_free(r->ctx, order);
    return ok;
}

bool has_a_column_per_class(const resolver *r, role where, size_t width)
{
    if (width == r->classes->count)
        return true;
    REFUSE(r, SHAPE_MISMATCH,
           "Each row of %s has %zu values, but there are %zu classes: %s. Send one value "
           "for each class.",
           name_of_role(where), width, r->classes->count, list_labels(r->classes).text);
    if (!r->stated && r->batch->labels.width == 1)
        problem_add(&r->ctx->problem, " To skip a label's rows, name it in `ignore_label`.");
    return false;
}

bool arrange_scores(resolver *r)
{
    return has_a_column_per_class(r, ROLE_SCORES, r->score_width) &&
           arrange_columns(r, ROLE_SCORES);
}

bool name_label_columns(const resolver *r)
{
    size_t width = r->batch->labels.width;
    label_set named = {};
    bool ok =
        read_names(r, ROLE_LABELS, width, &named) &&
        (named.count > 0 || r->score_width != width || read_names(r, ROLE_SCORES, width, &named)) &&
        (named.count > 0 || class_add_indices(r->ctx, &named, width));
    *r->classes = named;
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

static bool classes_by_position(const resolver *r, label_set *columns)
{
    const label_set *seen = r->classes;
    label pair[2];
    if (all_indices(seen, r->score_width))
        return class_add_indices(r->ctx, columns, r->score_width);
    if (r->score_width == 2 && evident_pair(seen, pair))
        return class_add_all(r->ctx, columns, pair, 2);
    if (r->score_width == seen->count && all_numbers(seen))
        return class_add_all(r->ctx, columns, seen->items, seen->count);
    if (r->score_width < seen->count)
        return has_a_column_per_class(r, ROLE_SCORES, r->score_width);
    return REFUSE(r, AMBIGUOUS_LABELS,
                  "It is not evident which of the %zu score columns belongs to which of the labels "
                  "%s. List the class of each column, in order, in `classes`.",
                  r->score_width, list_labels(seen).text);
}

/* By position the negative class comes first, so "p_pos,p_neg" would be read upside down. */
static bool negative_may_be_first(const resolver *r)
{
    static const label sides[] = {{LABEL_TEXT, "neg", 0},      {LABEL_TEXT, "pos", 0},
                                  {LABEL_TEXT, "no", 0},       {LABEL_TEXT, "yes", 0},
                                  {LABEL_TEXT, "negative", 0}, {LABEL_TEXT, "positive", 0},
                                  {LABEL_NUMBER, "0", 0},      {LABEL_NUMBER, "1", 1}};
    const name_list *names = &r->batch->scores.sources;
    label pair[2];
    if (names->count != 2 || r->chosen->positive.count > 0 || !evident_pair(r->classes, pair))
        return true;
    label_set words = {}, named = {};
    bool ok = class_add_all(r->ctx, &words, sides, countof(sides)) &&
              read_column_names(r->ctx, names, &words, false, &named);
    bool reversed = ok && count_named(&named, &words) == 2 &&
                    label_set_find(&words, &named.items[0]) % 2 == 1 &&
                    label_set_find(&words, &named.items[1]) % 2 == 0;
    label_set_free(r->ctx, &words);
    label_set_free(r->ctx, &named);
    return ok && (!reversed ||
                  REFUSE(r, AMBIGUOUS_LABELS,
                         "The score column \"%.80s\" stands where the negative class, %.80s, "
                         "belongs. Swap the two, or list the class of each column in `classes`.",
                         names->items[0], pair[0].text));
}

/* Whether the rows or the request bear out a class 0. */
static bool is_accounted_for(const resolver *r, const label *zero)
{
    return label_set_find(r->classes, zero) != LABEL_ABSENT ||
           label_set_find(&r->chosen->ignore_label, zero) != LABEL_ABSENT ||
           is_stated_positive(r->chosen, zero);
}

bool infer_column_classes(resolver *r)
{
    label_set columns = {};
    bool ok = context_allows(r->ctx, LIMIT_classes, r->score_width) &&
              read_names(r, ROLE_SCORES, r->score_width, &columns);
    if (ok && !names_every_class(r, &columns)) {
        label_set_free(r->ctx, &columns);
        r->by_position = true;
        ok = negative_may_be_first(r) && classes_by_position(r, &columns);
    }
    r->resolved->zero_assumed = columns.count > 0 && strcmp(columns.items[0].text, "0") == 0 &&
                                !is_accounted_for(r, &columns.items[0]);
    label_set_free(r->ctx, r->classes);
    *r->classes = columns;
    return ok;
}
