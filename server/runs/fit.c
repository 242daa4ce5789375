/* Asks the rules for labels about a run, without reading the run. */
#include "server/runs/fit.h"

#include "api/classes/names.h"
#include "api/classes/plan.h"
#include "api/classes/vocabulary.h"
#include "server/runs/merge.h"

typedef struct inquiry {
    context *ctx;
    const arrival *added;
    class_plan plan;
    bool stated; /* the run keeps `classes` */
} inquiry;

static const column_header *header_of(const arrival *added, role which)
{
    return &added->outline.header.columns[which];
}

/* How many of the classes the role's columns are named after. */
static bool count_named_classes(const inquiry *q, role which, size_t *count)
{
    label_set named = {0};
    bool done = !header_of(q->added, which)->named ||
                read_column_names(q->ctx, &q->added->outline.sources[which], &q->plan.classes,
                                  q->stated, &named);
    *count = count_named(&named, &q->plan.classes);
    label_set_free(q->ctx, &named);
    return done;
}

/* ---- Refusals that would pass --------------------------------------------------------------- */

static bool has_case_twins(const inquiry *q)
{
    const char *twins[2];
    return !find_case_twins(q->ctx, q->plan.classes.items, q->plan.classes.count, twins) ||
           twins[0];
}

/* Columns named after some of the text labels show the others to be strays. */
static bool has_stray_label(const inquiry *q)
{
    const label_set *seen = &q->plan.classes;
    size_t named;
    return !count_named_classes(q, ROLE_SCORES, &named) ||
           (named > 0 && named < seen->count && seen->items[seen->count - 1].kind == LABEL_TEXT);
}

/* Whether `classes`, `positive` or more batches would settle it. A third label under one score, or
 * "Cat" beside "cat", is far likelier a slip than a plan, so those must be announced. */
static bool ambiguity_can_pass(const inquiry *q)
{
    const options *chosen = q->added->chosen;
    bool score_rows = header_of(q->added, ROLE_SCORES)->width > 1;
    if (!q->stated && header_of(q->added, ROLE_LABELS)->width == 1) {
        if (has_case_twins(q))
            return false;
        if (score_rows)
            return !has_stray_label(q);
    }
    return q->plan.classes.count <= 2 && !options_has(chosen, OPTION_POSITIVE) &&
           (!score_rows || options_has(chosen, OPTION_TASK));
}

/* One class against the rest may go many batches without a positive. */
static bool positive_can_come(const inquiry *q)
{
    return !q->stated && options_has(q->added->chosen, OPTION_TASK) &&
           header_of(q->added, ROLE_LABELS)->width == 1 &&
           header_of(q->added, ROLE_SCORES)->width <= 1;
}

static bool refusal_can_pass(const inquiry *q)
{
    problem_kind kind = q->ctx->problem.kind;
    return kind == PROBLEM_NO_ROWS || kind == PROBLEM_TRANSFORM_NEEDED ||
           (kind == PROBLEM_AMBIGUOUS_LABELS && ambiguity_can_pass(q)) ||
           (kind == PROBLEM_UNKNOWN_LABEL && positive_can_come(q));
}

/* ---- Columns in another order --------------------------------------------------------------- */

static bool has_moved_columns(const arrival *added)
{
    for (role which = 0; which < ROLE_COUNT; which++)
        if (added->alignment.places[which])
            return true;
    return false;
}

static bool moves_with_labels(const arrival *added, role which)
{
    const uint32_t *places = added->alignment.places[which];
    const uint32_t *label_places = added->alignment.places[ROLE_LABELS];
    size_t width = header_of(added, which)->width;
    return which != ROLE_LABELS && places && label_places &&
           width == header_of(added, ROLE_LABELS)->width &&
           memcmp(places, label_places, width * sizeof *places) == 0;
}

/* Where a column gets its class from its position, two orders mean two different things. */
static bool order_is_free(const inquiry *q, role which)
{
    size_t named;
    if (header_of(q->added, which)->width < 2 || moves_with_labels(q->added, which))
        return true;
    return count_named_classes(q, which, &named) &&
           (named == q->plan.classes.count ||
            problem_set(&q->ctx->problem, PROBLEM_BATCH_MISMATCH,
                        "The batch's columns stand in another order than the run's, and not all "
                        "are named after their classes. Send them in the run's order."));
}

/* ---- Rows to ask about ---------------------------------------------------------------------- */

/* A table of the batch's shape with one row for each of the run's classes. */
static bool make_stand_in(connection *db, const arrival *added, table *made)
{
    class_column *labels = &made->labels;
    if (!census_classes(db, &added->whole, &labels->values) ||
        !outline_copy_sources(db->ctx, &added->outline, made))
        return false;
    made->rows = labels->values.count;
    made->scores.width = header_of(added, ROLE_SCORES)->width;
    labels->width = 1;
    if (!(labels->codes = context_allocate(db->ctx, made->rows, sizeof *labels->codes)))
        return false;
    for (size_t row = 0; row < made->rows; row++)
        labels->codes[row] = (cutline_label)row;
    made->scores.values_f32 =
        context_zeroed(db->ctx, made->rows * made->scores.width, sizeof(float));
    return made->scores.values_f32;
}

static bool ask_about(context *ctx, const arrival *added, table *rows)
{
    inquiry q = {ctx, added, .stated = options_has(added->chosen, OPTION_CLASSES)};
    bool fits = plan_classes(ctx, rows, added->chosen, false, &q.plan) || refusal_can_pass(&q);
    for (role which = 0; fits && has_moved_columns(added) && which < ROLE_COUNT; which++)
        fits = order_is_free(&q, which);
    label_set_free(ctx, &q.plan.classes);
    return fits;
}

/* Asks about a table that is not the batch, and frees it. */
static bool ask_instead(context *ctx, const arrival *added, table *rows, bool made)
{
    rows->rows_dropped = 1; /* so that a refusal gives no row's number */
    bool fits = made && ask_about(ctx, added, rows);
    table_free(ctx, rows);
    return fits;
}

/* The library would refuse it, but is not called until the run is read. */
static bool transform_applies(context *ctx, const arrival *added)
{
    static const uint32_t scores_needed[] = {[CUTLINE_TRANSFORM_NONE] = 0,
                                             [CUTLINE_TRANSFORM_SOFTMAX] = 2,
                                             [CUTLINE_TRANSFORM_SIGMOID] = 1};
    cutline_transform transform = added->chosen->metrics.transform;
    uint32_t width = header_of(added, ROLE_SCORES)->width;
    return width >= scores_needed[transform] ||
           problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, "transform=%s needs %s.",
                       option_describe(OPTION_TRANSFORM)->choices[transform],
                       width ? "a score for each class; for one score, use sigmoid" : "scores");
}

bool run_fits_labels(connection *db, const arrival *added)
{
    context *ctx = db->ctx;
    table rows = {0};
    if (!transform_applies(ctx, added))
        return false;

    /* Rows of labels fit or not one by one, so only new options send us to the stored ones. */
    if (header_of(added, ROLE_LABELS)->width > 1 || header_of(added, ROLE_PREDICTIONS)->width > 1)
        return added->new_options && added->whole.batches > 1
                   ? ask_instead(ctx, added, &rows, merge_run(db, &added->whole, &rows, &(bool){0}))
                   : ask_about(ctx, added, added->batch);

    /* Single labels fit or not by which of them there are. */
    return !(added->gains.classes || added->new_options || has_moved_columns(added)) ||
           ask_instead(ctx, added, &rows, make_stand_in(db, added, &rows));
}
