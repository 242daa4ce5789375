/* Labels that are not the classes that they seem to be. */
#include "api/classes/evidence.h"

#include "api/classes/names.h"
#include "api/classes/recode.h"
#include "api/classes/vocabulary.h"

#include <math.h>
#include <stdcountof.h>

/* ---- Padding -------------------------------------------------------------------------------- */

/* As in -100, 0, 100 or -100, -50, 0. */
static bool are_signed_grades(const label_set *labels, uint32_t padding)
{
    bool mirrored = false, others = false;
    for (uint32_t code = 0; code < labels->count; code++) {
        double number = labels->items[code].number;
        if (code != padding && number < -1)
            return true;
        mirrored |= number == 100;
        others |= fabs(number) != 100 && number != 0;
    }
    return mirrored && !others;
}

/* Predictions may be padded too, but only where the labels are. */
static bool is_predicted_for_another(const table *batch, uint32_t padding)
{
    const table_column *labels = &batch->labels, *predictions = &batch->predictions;
    uint32_t predicted = label_set_find(&predictions->levels, &labels->levels.items[padding]);
    if (predicted == LABEL_ABSENT || predictions->width != 1 || labels->width != 1)
        return false;
    for (size_t row = 0; row < batch->rows; row++)
        if (predictions->codes[row] == predicted && labels->codes[row] != padding &&
            row_is_present(batch, row))
            return true;
    return false;
}

bool check_default_padding(const resolver *r, uint32_t code)
{
    bool graded = are_signed_grades(&r->batch->labels.levels, code);
    return r->stated || !(graded || is_predicted_for_another(r->batch, code)) ||
           REFUSE(r, AMBIGUOUS_LABELS,
                  "The label -100 usually marks padding, but here it %s. Set `ignore_label=none` "
                  "if it is a class, or `ignore_label=-100` to skip its rows.",
                  graded ? "stands among labels that make it look like a grade"
                         : "is also predicted for other rows");
}

/* ---- Void labels ---------------------------------------------------------------------------- */

/* Whole numbers in ascending order. */
typedef struct series {
    const label *items;
    size_t count;
    double first, last;
} series;

static series series_of(const label *items, size_t count)
{
    return (series){items, count, items[0].number, items[count - 1].number};
}

static bool is_usual_void_code(double number)
{
    static constexpr double codes[] = {99, 255, 999, 9999, 65535};
    for (size_t i = 0; i < countof(codes); i++)
        if (fabs(number) == codes[i])
            return true;
    return false;
}

/* A batch may lack most of its classes, so a usual code is suspect beside few of them too. */
static bool stands_apart(double number, series rest)
{
    constexpr double LEAST_GAP = 10;
    if (rest.first != 0 && rest.first != 1)
        return false;
    if (number == -1) /* beside 0 and 1 alone, it is the third of three grades */
        return rest.first == 0 && rest.last >= 2;
    double gap = number < 0 ? -number : number - rest.last;
    bool dense = 2 * (double)rest.count > rest.last;
    return gap >= LEAST_GAP && gap > rest.last / 2 && (dense || is_usual_void_code(number));
}

/* The label at either end that stands apart from the `rest`, or NULL. */
static const label *find_outlier(const label_set *classes, series *rest)
{
    const label *items = classes->items;
    size_t count = classes->count;
    for (size_t i = 0; i < count; i++)
        if (items[i].kind != LABEL_NUMBER || items[i].number != floor(items[i].number))
            return nullptr;
    if (count < 3)
        return nullptr;
    bool lowest = items[0].number < 0;
    const label *outlier = lowest ? &items[0] : &items[count - 1];
    *rest = series_of(items + lowest, count - 1);
    return stands_apart(outlier->number, *rest) ? outlier : nullptr;
}

/* Whether the outlier needs a column of its own, though the rest could number all the columns. */
static bool claims_a_column(const resolver *r, const label *outlier, series rest)
{
    double width = (double)r->score_width, number = outlier->number;
    if (r->score_width == 1)
        return !asks_for(r, CUTLINE_BINARY) && rest.count == 2 && number != -1;
    /* -1, 0, 1, 2 fill four columns with no gap. */
    bool next_in_line = number == -1 && rest.last == width - 2;
    return rest.last < width + rest.first && (number < 0 || number >= width) && !next_in_line;
}

static bool has_a_named_column(const resolver *r, const label *wanted, bool *found)
{
    const name_list *names = &r->batch->scores.sources;
    label_set named = {};
    bool ok = r->score_width < 2 || names->count != r->score_width ||
              read_column_names(r->ctx, names, r->classes, false, &named);
    *found = label_set_find(&named, wanted) != LABEL_ABSENT;
    label_set_free(r->ctx, &named);
    return ok;
}

bool check_no_void_label(const resolver *r)
{
    series rest;
    const label *outlier = find_outlier(r->classes, &rest);
    if (!outlier || ignores_no_label(r->chosen) || is_stated_positive(r->chosen, outlier))
        return true;
    bool named;
    if (!has_a_named_column(r, outlier, &named))
        return false;
    const table_column *predictions = &r->batch->predictions;
    bool is_index = outlier->number >= 0 && outlier->number < (double)r->score_width;
    const wider_labels *wider = r->batch->wider;
    bool unpredicted = predictions->width > 0 &&
                       !column_has_label(r->batch, predictions, outlier) &&
                       !(wider && label_set_find(&wider->predicted, outlier) != LABEL_ABSENT);
    bool claims = r->score_width > 0 && claims_a_column(r, outlier, rest);
    return named || is_index || !(unpredicted || claims) ||
           REFUSE(
               r, AMBIGUOUS_LABELS,
               "The label %.40s stands apart from the others, which run from %.0f to %.0f%s. Set "
               "`ignore_label=%.40s` to skip its rows, or `ignore_label=none` if it is a class.",
               outlier->text, rest.first, rest.last,
               unpredicted ? ", and it is never predicted" : "", outlier->text);
}

/* ---- Soft labels ---------------------------------------------------------------------------- */

bool is_soft_label(const label *value)
{
    return value->number > 0 && value->number < 1;
}

bool refuse_soft_label(const resolver *r, const label *value)
{
    return REFUSE(r, INVALID_VALUE,
                  "The labels are soft: %.40s is a chance, not a class. Round them, or send each "
                  "row once for each class with its chance in `weights`. If they are classes, "
                  "list them in `classes`.",
                  value->text);
}

bool check_hard_labels(const resolver *r)
{
    const label_set *seen = r->classes;
    const label *soft = nullptr;
    for (size_t i = seen->count; i-- > 0;) {
        const label *value = &seen->items[i];
        if (value->kind == LABEL_TEXT || value->number < 0 || value->number > 1)
            return true;
        soft = is_soft_label(value) ? value : soft;
    }
    /* A loss, a draw and a win, as 0, 0.5 and 1, have a score each or a positive class. */
    bool has_own_column = r->score_width > 1 && r->score_width == seen->count;
    bool has_positive =
        r->chosen->positive.count > 0 && (seen->count == 2 || asks_for(r, CUTLINE_BINARY));
    return !soft || has_own_column || has_positive || refuse_soft_label(r, soft);
}

/* ---- Letter case ---------------------------------------------------------------------------- */

bool check_letter_case(const resolver *r)
{
    const char *variants[2];
    return find_case_variants(r->ctx, r->classes->items, r->classes->count, variants) &&
           (!variants[0] ||
            REFUSE(r, AMBIGUOUS_LABELS,
                   "The labels \"%.80s\" and \"%.80s\" differ only in letter case. "
                   "Spell them alike or, if they are two classes, list both in `classes`.",
                   variants[0], variants[1]));
}
