#include "tasks/tally_choice.h"

#include "base/rows.h"
#include "tally/decisions/recommend.h"
#include "tally/gaps.h"

/* Below this many rows, the count of pairs behind AUROC is exact in any order. */
static constexpr size_t MAX_ABRIDGED_ROWS = 1 << 27;

/* Gaps are visited at random, so they must stay in cache. One thread does much of the work for
 * each, so they must be fewer still where other threads could share a sort. */
static constexpr size_t MAX_GAPS = 1 << 17;
static constexpr size_t MAX_GAPS_BESIDE_IDLE_THREADS = 1 << 14;
static constexpr size_t MIN_ROWS_FOR_GAPS = 1 << 10;
static constexpr size_t MIN_ROWS_PER_GAP = 8;

static bool reads_every_cut(const cl_settings *settings, const cutline_data *rows, bool standalone)
{
    /* These read only the cuts at which a positive is found and those beside them, if any. */
    cutline_parts undemanding = CUTLINE_PART(AREAS) | CUTLINE_PART(RECOMMENDED) |
                                CUTLINE_PART(METRICS) | CUTLINE_PART(KAPPA_QUADRATIC) |
                                CUTLINE_PART(TOP_LABEL) | CUTLINE_PART(HAND_TILL) |
                                CUTLINE_PART(MICRO_AREAS) | CUTLINE_PART(MACRO_CURVES) |
                                CUTLINE_PART(WORST) | CUTLINE_PART(GROUPS);
    undemanding |= standalone ? 0 : CUTLINE_PART(CLASSES);
    undemanding |= settings->whole ? 0 : CUTLINE_PART(AT_RECOMMENDED);
    const cutline_options *options = &settings->options;
    const bool decides =
        CL_WANTS(options, RECOMMENDED) || settings->decision == CL_AT_FITTED_THRESHOLD;
    return options->parts & ~undemanding || (decides && !cl_decides_on_hull(options)) ||
           cl_has_masses(rows) || cl_has_cost_columns(rows) || rows->rows >= MAX_ABRIDGED_ROWS;
}

bool cl_tally_for(cl_arena *arena, const cl_settings *settings, const cl_ranking *ranking,
                  const cutline_data *rows, bool standalone, cl_tally *tally)
{
    if (ranking || reads_every_cut(settings, rows, standalone))
        return cl_tally_ranked(arena, ranking, rows, tally);
    const size_t most = cl_min(rows->rows / MIN_ROWS_PER_GAP,
                               cl_can_share(arena->job) ? MAX_GAPS_BESIDE_IDLE_THREADS : MAX_GAPS);
    const size_t positives = rows->rows >= MIN_ROWS_FOR_GAPS ? cl_count_positives(rows, most) : 0;
    if (positives > 0 && positives <= most)
        return cl_tally_gaps(arena, rows, nullptr, positives, tally);
    return cl_tally_abridged(arena, rows, true, tally);
}
