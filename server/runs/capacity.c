#include "server/runs/capacity.h"

#include "server/store/label_counts.h"

#include <inttypes.h>

/* The library takes fewer than 2^53 cases, of a total weight up to 1e70. */
static constexpr uint64_t MAX_CASES = UINT64_C(1) << 53;
static constexpr double MAX_WEIGHT = 1e54;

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

/* Every part of a run has the classes of the whole. */
static bool allows_classes(connection *db, const pending_batch *added, role which)
{
    if (roles[which].kind != CELL_CLASS || !added->gains.in_column[which])
        return true;
    const size_t count = label_counts_levels(db, &added->whole, which);
    const uint64_t most = db->ctx->limits->most[LIMIT_classes];
    if (count > CUTLINE_MAX_CLASSES)
        return problem_set(&db->ctx->problem, PROBLEM_LIMIT_EXCEEDED,
                           "With this batch the run would have more than %d classes.",
                           CUTLINE_MAX_CLASSES);
    return count <= most ||
           problem_set(&db->ctx->problem, PROBLEM_LIMIT_EXCEEDED,
                       "With this batch the run would have more than %" PRIu64 " classes, and "
                       "could not be read. Start another run, or raise --max-classes.",
                       most);
}

bool run_is_countable(connection *db, const pending_batch *added)
{
    for (role which = 0; which < ROLE_COUNT; which++)
        if (!allows_classes(db, added, which))
            return false;
    return added->whole.cases < MAX_CASES ||
           problem_set(&db->ctx->problem, PROBLEM_LIMIT_EXCEEDED,
                       "With this batch the run's counts would add up to 2^53 or more, which "
                       "cannot be counted exactly.");
}
