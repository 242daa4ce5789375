/* Asks the rules for labels about a run, without reading the run. */
#include "server/runs/label_check.h"

#include "api/batches/split.h"
#include "api/classes/ignore.h"
#include "api/classes/names.h"
#include "api/classes/recode.h"
#include "api/classes/resolve.h"
#include "api/classes/vocabulary.h"
#include "server/runs/merge.h"

typedef struct label_check {
    context *ctx;
    const pending_batch *added;
    resolved_classes resolved;
    bool stated; /* the run keeps `classes` */
} label_check;

static const column_header *header_of(const pending_batch *added, role which)
{
    return &added->manifest.columns[which];
}

/* How many of the classes the role's columns are named after. */
static bool count_named_classes(const label_check *q, role which, size_t *count)
{
    label_set named = {};
    bool done = !header_of(q->added, which)->named ||
                read_column_names(q->ctx, &q->added->manifest.sources[which], &q->resolved.classes,
                                  q->stated, &named);
    *count = count_named(&named, &q->resolved.classes);
    label_set_free(q->ctx, &named);
    return done;
}

/* ---- Refusals that would pass --------------------------------------------------------------- */

static bool asks_for_binary(const options *chosen)
{
    return options_has(chosen, OPTION_TASK) && chosen->task == CUTLINE_BINARY;
}

/* The rules found no class for the score columns, which `classes` or more labels could give them.
 * But columns named after some of the text labels show the others to be strays. */
static bool columns_await_classes(label_check *q, const label_set *seen)
{
    const options *chosen = q->added->chosen;
    if (header_of(q->added, ROLE_SCORES)->width > 2 &&
        (asks_for_binary(chosen) || options_has(chosen, OPTION_POSITIVE)))
        return false;
    bool texts = false;
    for (size_t i = 0; i < seen->count; i++)
        texts |= seen->items[i].kind == LABEL_TEXT;
    size_t named;
    return class_add_all(q->ctx, &q->resolved.classes, seen->items, seen->count) &&
           count_named_classes(q, ROLE_SCORES, &named) && (named == 0 || !texts);
}

/* A third label under one score, or "Cat" beside "cat", could be settled too. But those are far
 * likelier a slip than a plan, so the run must keep the option that allows them. */
static bool ambiguity_can_pass(label_check *q, const table *rows)
{
    const options *chosen = q->added->chosen;
    size_t classes = q->resolved.classes.count;
    if (header_of(q->added, ROLE_LABELS)->width > 1)
        return classes == 2 && asks_for_binary(chosen) && !options_has(chosen, OPTION_POSITIVE);
    return classes == 1 || (classes == 0 && columns_await_classes(q, &rows->labels.levels));
}

static bool refusal_can_pass(label_check *q, const table *rows)
{
    problem_kind kind = q->ctx->problem.kind;
    return kind == PROBLEM_NO_ROWS || kind == PROBLEM_TRANSFORM_NEEDED ||
           (kind == PROBLEM_AMBIGUOUS_LABELS && ambiguity_can_pass(q, rows));
}

/* The rules stop at their first refusal, so the lack of `positive` would hide any other. The copy
 * borrows all that it holds. */
static options with_some_positive(const options *chosen, const table *rows)
{
    options trial = *chosen;
    const label_set *known = chosen->classes.count ? &chosen->classes : &rows->labels.levels;
    bool binary =
        options_has(chosen, OPTION_TASK) ? asks_for_binary(chosen) : rows->scores.width == 1;
    for (size_t i = 0;
         binary && rows->labels.width == 1 && trial.positive.count == 0 && i < known->count; i++)
        if (!label_is_ignored(chosen, &known->items[i]))
            trial.positive = (label_set){.count = 1, .items = &known->items[i]};
    return trial;
}

/* ---- Columns in another order --------------------------------------------------------------- */

static bool has_moved_columns(const pending_batch *added)
{
    for (role which = 0; which < ROLE_COUNT; which++)
        if (added->alignment.places[which])
            return true;
    return false;
}

static bool moves_with_labels(const pending_batch *added, role which)
{
    const uint32_t *places = added->alignment.places[which];
    const uint32_t *label_places = added->alignment.places[ROLE_LABELS];
    size_t width = header_of(added, which)->width;
    return which != ROLE_LABELS && places && label_places &&
           width == header_of(added, ROLE_LABELS)->width &&
           memcmp(places, label_places, width * sizeof *places) == 0;
}

/* Where a column gets its class from its position, two orders mean two different things. */
static bool order_is_free(const label_check *q, role which)
{
    size_t named;
    if (header_of(q->added, which)->width < 2 || roles[which].crossed ||
        moves_with_labels(q->added, which))
        return true;
    return count_named_classes(q, which, &named) &&
           (named == q->resolved.classes.count ||
            problem_set(&q->ctx->problem, PROBLEM_BATCH_MISMATCH,
                        "The batch's columns stand in another order than the run's, and not all "
                        "are named after their classes. Send them in the run's order."));
}

/* ---- Rows to ask about ---------------------------------------------------------------------- */

static bool copy_labels_as_predictions(context *ctx, table *made)
{
    const table_column *labels = &made->labels;
    table_column *predictions = &made->predictions;
    predictions->width = 1;
    predictions->cell_size = labels->cell_size;
    predictions->cells = context_allocate(ctx, made->rows, labels->cell_size);
    return predictions->cells &&
           memcpy(predictions->cells, labels->cells, made->rows * labels->cell_size) &&
           class_add_all(ctx, &predictions->levels, labels->levels.items, labels->levels.count);
}

/* A table of the batch's shape with one row for each of the run's classes. One class against the
 * rest may go many batches without a positive, so that class is counted before it comes. */
static bool make_one_row_per_class(connection *db, const pending_batch *added, table *made)
{
    table_column *labels = &made->labels;
    const label_set *positive = &added->chosen->positive;
    bool awaited = asks_for_binary(added->chosen) || header_of(added, ROLE_SCORES)->width > 1;
    if (!label_counts_classes(db, &added->whole, &labels->levels) ||
        (awaited && !class_add_all(db->ctx, &labels->levels, positive->items, positive->count)) ||
        !manifest_copy_sources(db->ctx, &added->manifest, made))
        return false;
    made->rows = labels->levels.count;
    made->scores.width = header_of(added, ROLE_SCORES)->width;
    made->scores.cell_size = sizeof(float);
    labels->width = 1;
    labels->cell_size = sizeof *labels->codes;
    if (!(labels->codes = context_allocate(db->ctx, made->rows, sizeof *labels->codes)))
        return false;
    for (size_t row = 0; row < made->rows; row++)
        labels->codes[row] = (cutline_label)row;
    size_t scores = made->rows * made->scores.width;
    made->scores.floats = context_allocate(db->ctx, scores, sizeof(float));
    for (size_t cell = 0; made->scores.floats && cell < scores; cell++)
        made->scores.floats[cell] = 1 / (float)made->scores.width; /* which no rule finds suspect */
    bool predicted = added->chosen->transform == TRANSFORM_CONFIDENCE &&
                     header_of(added, ROLE_PREDICTIONS)->width > 0;
    return made->scores.floats && (!predicted || copy_labels_as_predictions(db->ctx, made));
}

static bool check_rows(context *ctx, const pending_batch *added, table *rows)
{
    label_check q = {ctx, added, .stated = options_has(added->chosen, OPTION_CLASSES)};
    options trial = with_some_positive(added->chosen, rows);
    bool fits =
        resolve_classes(ctx, rows, &trial, nullptr, &q.resolved) || refusal_can_pass(&q, rows);
    for (role which = 0; fits && has_moved_columns(added) && which < ROLE_COUNT; which++)
        fits = order_is_free(&q, which);
    label_set_free(ctx, &q.resolved.classes);
    return fits;
}

/* Asks about a table that is not the batch, and frees it. */
static bool check_other_rows(context *ctx, const pending_batch *added, table *rows, bool made)
{
    rows->rows_dropped = 1; /* so that a refusal gives no row's number */
    bool fits = made && check_rows(ctx, added, rows);
    table_free(ctx, rows);
    if (!fits && made && added->whole.batches > 1) {
        problem found = ctx->problem;
        problem_set(&ctx->problem, found.kind, "Taken with the rest of the run: %.980s",
                    found.detail);
    }
    return fits;
}

/* The library would refuse it, but is not called until the run is read. */
static bool transform_applies(context *ctx, const pending_batch *added)
{
    static constexpr uint32_t scores_needed[] = {[TRANSFORM_NONE] = 0,
                                                 [TRANSFORM_SOFTMAX] = 2,
                                                 [TRANSFORM_SIGMOID] = 1,
                                                 [TRANSFORM_CONFIDENCE] = 1};
    score_transform transform = added->chosen->transform;
    if (transform == TRANSFORM_CONFIDENCE &&
        first_row_outside_unit_range(ctx, added->batch) != NO_ROW)
        return problem_set(&ctx->problem, PROBLEM_INVALID_VALUE,
                           "With `transform=confidence`, scores must lie in [0, 1].");
    uint32_t width = header_of(added, ROLE_SCORES)->width;
    return width >= scores_needed[transform] ||
           problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, "`transform=%s` needs %s.",
                       option_describe(OPTION_TRANSFORM)->choices[transform],
                       width ? "a score for each class; for one score, use sigmoid" : "scores");
}

/* ---- Models --------------------------------------------------------------------------------- */

static size_t source_count(const pending_batch *added, role which)
{
    return added->manifest.sources[which].count;
}

/* Whether the columns can be nothing else. */
static bool holds_models(const pending_batch *added)
{
    const size_t scores = source_count(added, ROLE_SCORES);
    const size_t predictions = source_count(added, ROLE_PREDICTIONS);
    return (scores > 1 && header_of(added, ROLE_SCORES)->width > scores) ||
           (predictions > 1 && (header_of(added, ROLE_LABELS)->width == 1 ||
                                header_of(added, ROLE_PREDICTIONS)->width > predictions));
}

/* Whether columns of scores that do not fit as classes may yet be models. */
static bool may_hold_models(connection *db, const pending_batch *added)
{
    const problem_kind refusal = db->ctx->problem.kind;
    if (source_count(added, ROLE_SCORES) < 2 || header_of(added, ROLE_LABELS)->width > 1 ||
        has_moved_columns(added) || problem_status(refusal) >= 500)
        return false;
    label_check q = {.ctx = db->ctx, .added = added};
    size_t named = 0;
    const bool counted = label_counts_classes(db, &added->whole, &q.resolved.classes) &&
                         count_named_classes(&q, ROLE_SCORES, &named);
    label_set_free(db->ctx, &q.resolved.classes);
    return counted && named == 0;
}

/* The batch as if it had only one of its models, which are all alike in shape. It owns nothing. */
static pending_batch with_one_model(const pending_batch *added)
{
    pending_batch one = *added;
    one.alignment = (alignment){};
    for (role which = 0; which < ROLE_COUNT; which++) {
        if (roles[which].per_model && source_count(added, which) > 1) {
            one.manifest.columns[which].width /= (uint32_t)source_count(added, which);
            one.manifest.columns[which].named = false;
            one.manifest.sources[which].count = 1;
        }
    }
    return one;
}

static bool keep_first_model(context *ctx, table *rows)
{
    if (!table_split_models(ctx, rows))
        return false;
    table_column_free(ctx, &rows->scores);
    table_column_free(ctx, &rows->predictions);
    rows->scores = rows->models->scores;
    rows->predictions = rows->models->predictions;
    rows->models->scores = rows->models->predictions = (table_column){};
    return true;
}

/* ---- The check ------------------------------------------------------------------------------ */

static bool labels_fit(connection *db, const pending_batch *added, bool of_models)
{
    context *ctx = db->ctx;
    table rows = {};
    if (!transform_applies(ctx, added))
        return false;

    /* Rows of labels fit or not one by one, so only new options send us to the stored ones. */
    if (header_of(added, ROLE_LABELS)->width > 1 || header_of(added, ROLE_PREDICTIONS)->width > 1) {
        if (!added->new_options || added->whole.batches == 1)
            return (!of_models || keep_first_model(ctx, added->batch)) &&
                   check_rows(ctx, added, added->batch);
        return check_other_rows(ctx, added, &rows,
                                merge_run(db, &added->whole, false, &rows, &(bool){}) &&
                                    (!of_models || keep_first_model(ctx, &rows)));
    }

    /* Single labels fit or not by which of them there are. */
    return !(added->gains.classes || added->new_options || has_moved_columns(added)) ||
           check_other_rows(ctx, added, &rows, make_one_row_per_class(db, added, &rows));
}

bool run_labels_are_consistent(connection *db, const pending_batch *added)
{
    const pending_batch one = with_one_model(added);
    if (holds_models(added))
        return labels_fit(db, &one, true);
    if (labels_fit(db, added, false))
        return true;
    const problem as_classes = db->ctx->problem;
    if (may_hold_models(db, added) && labels_fit(db, &one, true))
        return true;
    db->ctx->problem = as_classes;
    return false;
}
