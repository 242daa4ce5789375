/* Applies the limits on a request to a whole run. */
#include "server/runs/capacity.h"

#include "api/evaluation.h"
#include "server/store/label_counts.h"

#include <inttypes.h>
#include <math.h>

/* The library takes fewer than 2^53 cases, of a total weight up to 1e70. */
constexpr uint64_t MAX_CASES = UINT64_C(1) << 53;
constexpr double MAX_WEIGHT = 1e54;

/* Upper bounds on what a default report holds at its peak, beside the columns. They are measured,
 * and tests/runs/test_capacity.c fails if the library or a writer outgrows one. */
enum {
    BYTES_PER_SCORE = 30,
    BYTES_PER_WEIGHTED_SCORE = 46,
    BYTES_PER_SCORE_IN_A_ROW = 92,
    CLASSES_HELD_AT_ONCE = 20, /* multilabel data holds them all */
    BYTES_PER_REPORT_VALUE = 16,
    BYTES_PER_CLASS_IN_A_GROUP = 6 << 10,
    ROUNDING_BYTES = 12 << 20 /* large blocks are whole huge pages */
};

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

static double working_bytes_per_row(const pending_batch *added)
{
    const column_header *columns = added->manifest.columns;
    const options *chosen = added->chosen;
    double scores = columns[ROLE_SCORES].width;
    bool label_rows = columns[ROLE_LABELS].width > 1;
    if (label_rows && (!options_has(chosen, OPTION_TASK) || chosen->task == CUTLINE_MULTILABEL))
        return BYTES_PER_SCORE_IN_A_ROW * scores;
    if (label_rows || scores > 2 || (scores == 2 && chosen->task == CUTLINE_MULTICLASS))
        return BYTES_PER_SCORE_IN_A_ROW * fmin(scores, CLASSES_HELD_AT_ONCE);
    bool weighted = columns[ROLE_WEIGHTS].width || columns[ROLE_COUNTS].width;
    return scores * (weighted ? BYTES_PER_WEIGHTED_SCORE : BYTES_PER_SCORE);
}

/* A transform copies the scores, and a group's rows are copied and indexed. */
static double bytes_per_row(const pending_batch *added)
{
    const column_header *columns = added->manifest.columns;
    double stored = column_bytes_per_row(columns);
    bool transformed = added->chosen->transform != TRANSFORM_NONE ||
                       columns[ROLE_SCORES].width > 1; /* its report may have to ask for one */
    return stored + working_bytes_per_row(added) +
           (transformed ? (double)columns[ROLE_SCORES].width * sizeof(double) : 0) +
           (columns[ROLE_GROUPS].width ? stored + sizeof(size_t) : 0);
}

/* The least that a report on the run could have. */
typedef struct report_size {
    double values, bytes;
} report_size;

static report_size size_of_report(connection *db, const pending_batch *added)
{
    const column_header *columns = added->manifest.columns;
    bool label_rows = columns[ROLE_LABELS].width > 1;
    size_t groups = label_counts_levels(db, &added->whole, ROLE_GROUPS);
    size_t classes = manifest_widest(&added->manifest);
    if (!label_rows && columns[ROLE_SCORES].width == 0)
        classes = added->chosen->classes.count ? added->chosen->classes.count
                                               : label_counts_class_count(db, &added->whole);
    double values =
        report_table_values(label_rows ? CUTLINE_MULTILABEL : CUTLINE_MULTICLASS, classes, groups);
    double sections = ((double)groups + 1) * ((double)classes + 1);
    return (report_size){values,
                         values * BYTES_PER_REPORT_VALUE + sections * BYTES_PER_CLASS_IN_A_GROUP};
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

    report_size report = size_of_report(db, added);
    double rows = (double)added->whole.rows;
    double bytes = rows * bytes_per_row(added) + report.bytes;
    bytes += fmin(bytes, ROUNDING_BYTES);
    return allows(ctx, LIMIT_scores, rows * (double)manifest_widest(&added->manifest)) &&
           allows(ctx, LIMIT_report_values, report.values) &&
           (bytes <= USABLE_SHARE * (double)memory_budget ||
            refuse_size(ctx, "bytes of memory", memory_budget, "memory-budget"));
}
