/* Applies the limits on a request to a whole run. */
#include "server/runs/capacity.h"

#include "api/evaluation.h"
#include "server/runs/census.h"

#include <inttypes.h>
#include <math.h>

/* The library takes fewer than 2^53 cases, of a total weight up to 1e70. */
#define MAX_CASES (UINT64_C(1) << 53)
#define MAX_WEIGHT 1e54

/* What an evaluation holds at its peak beside the columns, as measured. */
enum {
    BYTES_PER_SCORE = 24,
    BYTES_PER_WEIGHTED_SCORE = 32,
    BYTES_PER_SCORE_IN_A_ROW = 64,
    CLASSES_HELD_AT_ONCE = 20 /* multilabel data holds them all */
};

/* The rest is the cache's and small requests', or is lost to rounding. */
#define USABLE_SHARE 0.8

bool weights_are_storable(context *ctx, const table *batch)
{
    for (size_t row = 0; batch->weights && row < batch->rows; row++)
        if (batch->weights[row] > MAX_WEIGHT)
            return problem_set(&ctx->problem, PROBLEM_INVALID_VALUE,
                               "A weight is %g, and a run takes none above %g. Scale the weights "
                               "of all its batches alike.",
                               batch->weights[row], MAX_WEIGHT);
    return true;
}

static double bytes_per_row(const arrival *added)
{
    const column_header *columns = added->outline.header.columns;
    double bytes = 0, scores = columns[ROLE_SCORES].width;
    for (role which = 0; which < ROLE_COUNT; which++) /* another batch's scores may be doubles */
        bytes += (double)columns[which].width *
                 (which == ROLE_SCORES ? sizeof(double) : columns[which].value_bytes);

    if (scores > 2 || columns[ROLE_LABELS].width > 1) {
        bool all = added->chosen->task == CUTLINE_MULTILABEL;
        return bytes +
               BYTES_PER_SCORE_IN_A_ROW * (all ? scores : fmin(scores, CLASSES_HELD_AT_ONCE));
    }
    bool weighted = columns[ROLE_WEIGHTS].width || columns[ROLE_COUNTS].width;
    return bytes + scores * (weighted ? BYTES_PER_WEIGHTED_SCORE : BYTES_PER_SCORE);
}

/* The fewest numbers that a report on the run could have. */
static double report_values(connection *db, const arrival *added)
{
    const column_header *columns = added->outline.header.columns;
    size_t groups = census_count(db, &added->whole, part_of(ROLE_GROUPS));
    size_t classes = outline_widest(&added->outline);
    if (columns[ROLE_LABELS].width > 1)
        return report_table_values(CUTLINE_MULTILABEL, classes, groups);
    if (columns[ROLE_SCORES].width == 0)
        classes = added->chosen->classes.count ? added->chosen->classes.count
                                               : census_count(db, &added->whole, PART_OUTLINE);
    return report_table_values(CUTLINE_MULTICLASS, classes, groups);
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

static bool allows_labels(connection *db, const arrival *added, role which)
{
    if (!added->gains.labels[which])
        return true;
    size_t count = census_count(db, &added->whole, part_of(which));
    if (which == ROLE_GROUPS)
        return allows(db->ctx, LIMIT_groups, (double)count);
    return allows(db->ctx, LIMIT_classes, (double)count) &&
           (count <= CUTLINE_MAX_CLASSES ||
            problem_set(&db->ctx->problem, PROBLEM_LIMIT_EXCEEDED,
                        "With this batch the run would have more than %d classes.",
                        CUTLINE_MAX_CLASSES));
}

bool run_is_readable(connection *db, const arrival *added, uint64_t memory_budget)
{
    context *ctx = db->ctx;
    for (role which = 0; which < ROLE_COUNT; which++)
        if (!allows_labels(db, added, which))
            return false;
    if (added->whole.cases >= MAX_CASES)
        return problem_set(&ctx->problem, PROBLEM_LIMIT_EXCEEDED,
                           "With this batch the run's counts would add up to 2^53 or more, which "
                           "cannot be counted exactly.");

    /* Counting the groups again is slow, and only new ones could change the answer. */
    bool grown = added->gains.classes || added->gains.labels[ROLE_GROUPS] || added->new_options;
    double rows = (double)added->whole.rows, values = grown ? report_values(db, added) : 0;
    double bytes = rows * bytes_per_row(added) + values * sizeof(double);
    return allows(ctx, LIMIT_scores, rows * (double)outline_widest(&added->outline)) &&
           allows(ctx, LIMIT_report_values, values) &&
           (bytes <= USABLE_SHARE * (double)memory_budget ||
            refuse_size(ctx, "bytes of memory", memory_budget, "memory-budget"));
}
