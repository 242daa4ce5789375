/* Applies the limits on a request to a whole run. */
#include "server/runs/capacity.h"

#include "api/evaluation/evaluation.h"
#include "server/store/label_counts.h"

#include <inttypes.h>
#include <math.h>

/* The library takes fewer than 2^53 cases, of a total weight up to 1e70. */
constexpr uint64_t MAX_CASES = UINT64_C(1) << 53;
constexpr double MAX_WEIGHT = 1e54;

/* What writing a report holds beside the library's own memory. These are measured, and
 * tests/runs/test_capacity.c fails if a writer outgrows one. */
constexpr double BYTES_PER_REPORT_VALUE = 8;
constexpr double BYTES_PER_CLASS_IN_A_GROUP = 2 << 10;
constexpr double ROUNDING_BYTES = 12 << 20; /* large blocks are whole huge pages */

/* The rest is the cache's and small requests'. */
constexpr double USABLE_SHARE = 0.8;

bool weights_are_storable(context *ctx, const table *batch)
{
    for (size_t row = 0; batch->weights.numbers && row < batch->rows; row++)
        if (batch->weights.numbers[row] > MAX_WEIGHT)
            return problem_set(&ctx->problem, PROBLEM_INVALID_VALUE,
                               "A weight is %g, and a run takes none above %g. Scale the weights "
                               "of all its batches alike.",
                               batch->weights.numbers[row], MAX_WEIGHT);
    return true;
}

static double column_bytes_per_row(const column_header *columns)
{
    double bytes = 0;
    for (role which = 0; which < ROLE_COUNT; which++) /* another batch may widen floats */
        bytes += (double)columns[which].width * (double)role_cell_size(which);
    return bytes;
}

static cutline_task task_of(const pending_batch *added)
{
    const column_header *columns = added->manifest.columns;
    const options *chosen = added->chosen;
    size_t scores = columns[ROLE_SCORES].width;
    bool label_rows = columns[ROLE_LABELS].width > 1;
    if (label_rows && (!options_has(chosen, OPTION_TASK) || chosen->task == CUTLINE_MULTILABEL))
        return CUTLINE_MULTILABEL;
    bool binary =
        !label_rows && (scores == 1 || (scores == 2 && chosen->task != CUTLINE_MULTICLASS));
    return binary ? CUTLINE_BINARY : CUTLINE_MULTICLASS;
}

static cutline_shape shape_of(connection *db, const pending_batch *added)
{
    const column_header *columns = added->manifest.columns;
    size_t classes = manifest_widest(&added->manifest);
    if (columns[ROLE_LABELS].width <= 1 && columns[ROLE_SCORES].width == 0)
        classes = added->chosen->classes.count ? added->chosen->classes.count
                                               : label_counts_class_count(db, &added->whole);
    return (cutline_shape){task_of(added),
                           run_rows_held(&added->whole),
                           classes,
                           .group_count = label_counts_levels(db, &added->whole, ROLE_GROUPS),
                           .cases = columns[ROLE_COUNTS].width ? (double)added->whole.cases : 0,
                           .scored = columns[ROLE_SCORES].width,
                           .predicted = columns[ROLE_PREDICTIONS].width,
                           .weighted = columns[ROLE_WEIGHTS].width,
                           .cost_columns = columns[ROLE_MISS_COST].width +
                                           columns[ROLE_FALSE_ALARM_COST].width +
                                           columns[ROLE_HIT_COST].width};
}

/* The least that a report can have: it may leave out the curves. */
static double least_report_values(const cutline_shape *shape)
{
    cutline_options settings = cutline_default_options();
    settings.max_points = 0;
    return cutline_estimate_evaluation(shape, &settings).report_values;
}

/* At the peak of reading the run's default report. */
static double bytes_to_read(const pending_batch *added, const cutline_shape *shape)
{
    const column_header *columns = added->manifest.columns;
    cutline_options settings = cutline_default_options();
    settings.class_curves = shape->classes <= MOST_CLASSES_WITH_CURVES;
    /* A report on rows of scores may have to ask for a transform. */
    if (added->chosen->transform != TRANSFORM_NONE || columns[ROLE_SCORES].width > 1)
        settings.transform = CUTLINE_TRANSFORM_SIGMOID;
    double sections = ((double)shape->group_count + 1) * ((double)shape->classes + 1);
    double bytes = (double)shape->rows * column_bytes_per_row(columns) +
                   cutline_estimate_evaluation(shape, &settings).bytes +
                   least_report_values(shape) * BYTES_PER_REPORT_VALUE +
                   sections * BYTES_PER_CLASS_IN_A_GROUP;
    return bytes + fmin(bytes, ROUNDING_BYTES);
}

static bool refuse_size(context *ctx, const char *counted, uint64_t most, const char *flag)
{
    return problem_set(&ctx->problem, PROBLEM_LIMIT_EXCEEDED,
                       "With this batch the run would need more than %" PRIu64 " %s, and could not "
                       "be read. Start another run, or raise --%s.",
                       most, counted, flag);
}

static bool allows(context *ctx, limit which, double amount)
{
    static const char *const described[][2] = {
#define X(field, flag, value, counted) {counted, flag},
        LIMITS(X)
#undef X
    };
    uint64_t most = ctx->limits->most[which];
    return amount <= (double)most ||
           refuse_size(ctx, described[which][0], most, described[which][1]);
}

static bool allows_labels(connection *db, const pending_batch *added, role which)
{
    if (!added->gains.in_column[which])
        return true;
    size_t count = label_counts_levels(db, &added->whole, which);
    return allows(db->ctx, roles[which].most_levels, (double)count) &&
           (roles[which].kind != CELL_CLASS || count <= CUTLINE_MAX_CLASSES ||
            problem_set(&db->ctx->problem, PROBLEM_LIMIT_EXCEEDED,
                        "With this batch the run would have more than %d classes.",
                        CUTLINE_MAX_CLASSES));
}

bool run_is_readable(connection *db, const pending_batch *added, uint64_t memory_budget)
{
    context *ctx = db->ctx;
    for (role which = 0; which < ROLE_COUNT; which++)
        if (!allows_labels(db, added, which))
            return false;
    if (added->whole.cases >= MAX_CASES)
        return problem_set(&ctx->problem, PROBLEM_LIMIT_EXCEEDED,
                           "With this batch the run's counts would add up to 2^53 or more, which "
                           "cannot be counted exactly.");

    const cutline_shape shape = shape_of(db, added);
    double rows = (double)shape.rows;
    return allows(ctx, LIMIT_scores, rows * (double)manifest_widest(&added->manifest)) &&
           allows(ctx, LIMIT_report_values, least_report_values(&shape)) &&
           (bytes_to_read(added, &shape) <= USABLE_SHARE * (double)memory_budget ||
            refuse_size(ctx, "bytes of memory", memory_budget, "memory-budget"));
}
