/* Scores that are not what their place makes them seem. */
#include "api/classes/evidence.h"

#include "api/classes/recode.h"
#include "api/classes/vocabulary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Standard deviations from chance. A model with no skill passes it once in 700 batches, and one
 * with some skill far more seldom. */
static constexpr double OVERWHELMING = 3;

/* ---- A sample of the rows ------------------------------------------------------------------- */

static constexpr size_t MOST_SAMPLED = 2048;

static size_t sample_size(const table *batch)
{
    return batch->rows < MOST_SAMPLED ? batch->rows : MOST_SAMPLED;
}

/* Steps of the golden ratio spread evenly, and keep in step with no period in the rows. */
static size_t sampled_row(const table *batch, size_t draw)
{
    double place = (double)((draw * UINT64_C(0x9e3779b97f4a7c15)) >> 32) * 0x1p-32;
    return batch->rows <= MOST_SAMPLED ? draw : (size_t)(place * (double)batch->rows);
}

static double cases_in_row(const table *batch, size_t row)
{
    return !row_is_present(batch, row) ? 0 : batch->counts.numbers ? batch->counts.numbers[row] : 1;
}

/* Adds the mean of each score column to `means`, which starts as zeros. */
static void add_sample_means(const table *batch, double *restrict means)
{
    const table_column *scores = &batch->scores;
    double total = 0;
    for (size_t draw = 0; draw < sample_size(batch); draw++) {
        size_t row = sampled_row(batch, draw);
        double cases = cases_in_row(batch, row);
        total += cases;
        for (size_t i = 0; i < scores->width; i++)
            means[i] += cases * cell_number(scores, row * scores->width + i);
    }
    for (size_t i = 0; i < scores->width; i++)
        means[i] /= total;
}

/* A sum of terms that chance would leave near 0. */
typedef struct signed_sum {
    double sum, squares;
} signed_sum;

static void add_term(signed_sum *terms, double term, double cases)
{
    terms->sum += cases * term;
    terms->squares += cases * term * term;
}

/* In standard deviations. With n terms it is at most the root of n, so a few rows prove nothing. */
static double z_score(signed_sum terms)
{
    return terms.squares > 0 ? terms.sum / sqrt(terms.squares) : 0;
}

/* ---- Rival models --------------------------------------------------------------------------- */

/* Two classes' scores move against each other, and two models' together. */
static bool columns_rise_together(const table *batch)
{
    double means[2] = {};
    add_sample_means(batch, means);
    signed_sum products = {};
    for (size_t draw = 0; draw < sample_size(batch); draw++) {
        size_t row = sampled_row(batch, draw);
        add_term(&products,
                 (cell_number(&batch->scores, 2 * row) - means[0]) *
                     (cell_number(&batch->scores, 2 * row + 1) - means[1]),
                 cases_in_row(batch, row));
    }
    return z_score(products) > OVERWHELMING;
}

bool check_not_models(const resolver *r)
{
    const table *batch = r->batch;
    size_t width = r->score_width, classes = r->classes->count;
    bool named = batch->scores.sources.count == width;
    if (width < 2 || classes > 2 || (width > 2 && !(named && classes == 2)) ||
        options_has(r->chosen, OPTION_TRANSFORM) || options_has(r->chosen, OPTION_TASK))
        return true;
    /* Unnamed logits get the plainer refusal that asks for a transform. */
    bool suspect = named || (columns_rise_together(batch) &&
                             first_row_outside_unit_range(r->ctx, batch) == NO_ROW);
    return !suspect || rows_sum_to_one(batch) ||
           REFUSE(r, TRANSFORM_NEEDED,
                  "The %zu scores in a row do not sum to 1, so they may be rival models and not "
                  "classes. To judge models, send them to compare. For classes, set "
                  "`transform=softmax` if they are logits, or else `transform=none`.",
                  width);
}

/* ---- The order of the columns --------------------------------------------------------------- */

/* Two ways to give each label its column. Both maps are by the label's code. */
typedef struct rival_orders {
    uint32_t *assumed, *other;
    double *means; /* by column */
    double sign;   /* -1 where lower scores are positive */
} rival_orders;

typedef struct order_evidence {
    double z;       /* above 0 where the other order fits better */
    bool unanimous; /* in enough rows, and in all, the other order's column has the top score */
} order_evidence;

static bool has_top_score(const table_column *scores, size_t row, size_t column, double sign)
{
    size_t first = row * scores->width, lower = 0;
    for (size_t i = 0; i < scores->width; i++)
        lower += sign * cell_number(scores, first + i) < sign * cell_number(scores, first + column);
    return lower + 1 == scores->width;
}

/* A class's own column is above its mean in that class's rows. Measuring from the mean keeps a
 * model that always favours one column from speaking for either order. */
static order_evidence weigh(const table *batch, rival_orders orders)
{
    constexpr double LEAST_UNANIMOUS = 4;
    const table_column *scores = &batch->scores;
    signed_sum gains = {};
    double differing = 0;
    bool unanimous = true;
    for (size_t draw = 0; draw < sample_size(batch); draw++) {
        size_t row = sampled_row(batch, draw), first = row * scores->width;
        double cases = cases_in_row(batch, row);
        uint32_t assumed = orders.assumed[batch->labels.codes[row]];
        uint32_t other = orders.other[batch->labels.codes[row]];
        if (cases == 0 || assumed == other)
            continue;
        add_term(&gains,
                 (cell_number(scores, first + other) - orders.means[other]) -
                     (cell_number(scores, first + assumed) - orders.means[assumed]),
                 cases);
        differing += cases;
        unanimous = unanimous && has_top_score(scores, row, other, orders.sign);
    }
    /* Rounding leaves a trace of the mean in a column that never varies. */
    double z = gains.squares > 1e-20 * differing ? orders.sign * z_score(gains) : 0;
    return (order_evidence){z, unanimous && differing >= LEAST_UNANIMOUS && z > 1};
}

/* Weighs the order in which the class of column i has column moves[i] instead. */
static bool weigh_moves(const resolver *r, const uint32_t *moves, order_evidence *found)
{
    const label_set *levels = &r->batch->labels.levels;
    uint32_t *maps = context_zeroed(r->ctx, 2 * levels->count, sizeof *maps);
    double *means = maps ? context_zeroed(r->ctx, r->score_width, sizeof *means) : nullptr;
    if (means) {
        rival_orders orders = {maps, maps + levels->count, means,
                               r->chosen->metrics.direction == CUTLINE_LOWER ? -1 : 1};
        for (size_t code = 0; code < levels->count; code++) {
            uint32_t column = class_find(r->classes, &levels->items[code]);
            if (column != LABEL_ABSENT) {
                orders.assumed[code] = column;
                orders.other[code] = moves[column];
            }
        }
        add_sample_means(r->batch, means);
        *found = weigh(r->batch, orders);
    }
    bool ok = means;
    context_free(r->ctx, means);
    context_free(r->ctx, maps);
    return ok;
}

static bool is_overwhelming(order_evidence found)
{
    return found.z > OVERWHELMING || found.unanimous;
}

/* R, MATLAB and many data sets count classes from 1, and a batch may lack the last. */
static bool check_count_from_zero(const resolver *r, uint32_t *moves)
{
    for (uint32_t column = 0; column < r->score_width; column++) {
        if (r->classes->items[column].number != column)
            return true;
        moves[column] = column - (column > 0);
    }
    order_evidence found;
    if (!weigh_moves(r, moves, &found))
        return false;
    r->resolved->zero_assumed = !(found.z < -OVERWHELMING);
    return !is_overwhelming(found) ||
           REFUSE(r, AMBIGUOUS_LABELS,
                  "No label is 0, and the scores fit far better if their columns are the classes 1 "
                  "to %zu than 0 to %zu. List the class of each column, in order, in `classes`.",
                  r->score_width, r->score_width - 1);
}

static int text_order(const void *first, const void *second)
{
    return strcmp(((const label *)first)->text, ((const label *)second)->text);
}

/* scikit-learn sorts labels that are strings as text: "10" comes before "2". */
static bool check_numeric_order(const resolver *r, uint32_t *moves)
{
    size_t count = r->classes->count, in_order = 1;
    while (in_order < count &&
           text_order(&r->classes->items[in_order - 1], &r->classes->items[in_order]) < 0)
        in_order++;
    if (in_order == count)
        return true;

    label_set sorted = {.count = count, .items = context_allocate(r->ctx, count, sizeof(label))};
    if (!sorted.items)
        return false;
    qsort(memcpy(sorted.items, r->classes->items, count * sizeof(label)), count, sizeof(label),
          text_order);
    for (uint32_t column = 0; column < count; column++)
        moves[label_set_find(r->classes, &sorted.items[column])] = column;
    order_evidence found;
    bool ok = weigh_moves(r, moves, &found) &&
              (!is_overwhelming(found) ||
               REFUSE(r, AMBIGUOUS_LABELS,
                      "The scores fit far better if their columns stand in the labels' order as "
                      "text: %s. List the class of each column, in order, in `classes`.",
                      list_labels(&sorted).text));
    context_free(r->ctx, sorted.items);
    return ok;
}

bool check_column_order(const resolver *r)
{
    if (!r->resolved->zero_assumed && !r->by_position)
        return true;
    uint32_t *moves = context_allocate(r->ctx, r->score_width, sizeof *moves);
    bool ok = moves && (!r->resolved->zero_assumed || check_count_from_zero(r, moves)) &&
              (!r->by_position || check_numeric_order(r, moves));
    context_free(r->ctx, moves);
    return ok;
}

/* ---- Confidence ----------------------------------------------------------------------------- */

static bool looks_like_confidence(const table *batch)
{
    double lowest[2] = {INFINITY, INFINITY}, highest[2] = {-INFINITY, -INFINITY};
    for (size_t row = 0; row < batch->rows; row++) {
        if (!row_is_present(batch, row))
            continue;
        double score = cell_number(&batch->scores, row);
        if (score < 0.5 || score > 1 + PROBABILITY_SLACK)
            return false;
        cutline_label predicted = batch->predictions.codes[row];
        lowest[predicted] = score < lowest[predicted] ? score : lowest[predicted];
        highest[predicted] = score > highest[predicted] ? score : highest[predicted];
    }
    /* Scores that were rounded after the cut may meet at it. */
    bool meet = highest[0] == lowest[1] && lowest[0] < highest[0] && lowest[1] < highest[1];
    return highest[0] >= lowest[1] && !meet;
}

bool check_not_confidence(const resolver *r)
{
    return r->score_width != 1 || r->batch->predictions.width == 0 ||
           options_has(r->chosen, OPTION_TRANSFORM) || !looks_like_confidence(r->batch) ||
           REFUSE(r, TRANSFORM_NEEDED,
                  "Every score is 0.5 or more, and no cut gives the predictions, so the scores "
                  "look like the confidence in each prediction. Set `transform=confidence` if so, "
                  "or `transform=none` if they are the positive class's.");
}
