#include "tally/ranking.h"

#include "sort/entry.h"
#include "tally/locate.h"

/* A counting sort by each row's cut in the tally of the scores. */
bool cl_rank(cl_arena *arena, const cutline_data *data, cl_ranking *ranking)
{
    CL_SCOPED cl_arena scratch = {.job = arena->job};
    const cutline_data rows = {
        .rows = data->rows,
        .labels = cl_take_zeroed(&scratch, data->rows, sizeof(cutline_label)),
        .scores = data->scores,
        .scores_f32 = data->scores_f32,
    };
    uint32_t *order = cl_take(arena, rows.rows, sizeof *order);
    double *scores = cl_take(arena, rows.rows + 1, sizeof *scores);
    cl_tally tally;
    cl_locator locator;
    if (!cl_job_alive(arena->job) || !cl_tally_rows(&scratch, &rows, &tally) ||
        !cl_locator_for(&scratch, &tally, &locator))
        return false;
    double *ends = tally.fp; /* of each cut's rows, since all count as negatives */
    for (size_t first = 0; first < rows.rows; first += CL_BATCH) {
        const size_t count = cl_min(CL_BATCH, rows.rows - first);
        cl_place places[CL_BATCH];
        cl_locate(&locator, &rows, first, count, places);
        for (size_t i = 0; i < count; i++) {
            const size_t place = (size_t)--ends[places[i].at_least];
            order[place] = (uint32_t)(first + i);
            scores[place] = tally.threshold[places[i].at_least];
        }
    }
    scores[rows.rows] = NAN;
    *ranking = (cl_ranking){order, scores};
    return true;
}

/* The rows are read out of order, so each is first packed into a byte, which stays in cache: its
 * count, and its label in the lowest bit. False if a count is too large for that. */
static bool pack_rows(const cutline_data *data, uint8_t *restrict packed)
{
    const double *counts = data->counts;
    const cutline_label *labels = data->labels;
    const size_t rows = data->rows;
    uint64_t all = 0;
    for (size_t row = 0; row < rows; row++) {
        /* The sum holds the count in its low bits. Unlike a cast, it has a vector form. */
        const uint64_t count = cl_bits(counts[row] + 0x1p52) - cl_bits(0x1p52);
        packed[row] = (uint8_t)(2 * count + labels[row]);
        all |= count;
    }
    return all <= UINT8_MAX / 2;
}

/* Both write every row as the next cut, which is kept if it ends a tie and adds mass. */
static void add_counts(cl_ranking ranking, const uint8_t *packed, size_t rows, cl_tally *tally)
{
    double *restrict threshold = tally->threshold + 1, *restrict tp = tally->tp + 1,
                     *restrict fp = tally->fp + 1;
    int64_t cases = 0, positives = 0;
    size_t kept = 0, pending = 0;
    for (size_t i = 0; i < rows; i++) {
        const int64_t row = packed[ranking.order[i]], count = row >> 1;
        cases += count;
        positives += count & -(row & 1);
        threshold[kept] = ranking.score[i];
        tp[kept] = (double)positives;
        fp[kept] = (double)(cases - positives);
        const size_t tied = ranking.score[i] <= ranking.score[i + 1];
        pending |= count > 0;
        kept += pending & ~tied;
        pending &= tied;
    }
    tally->last = kept;
}

static void add_steps(cl_ranking ranking, const cutline_data data, cl_tally *tally)
{
    double *threshold = tally->threshold + 1;
    double *positive = (data.weights ? tally->positive_step : tally->tp) + 1;
    double *negative = (data.weights ? tally->negative_step : tally->fp) + 1;
    cl_masses step = {};
    size_t kept = 0;
    for (size_t i = 0; i < data.rows; i++) {
        const size_t row = ranking.order[i];
        const double mass = cl_mass(&data, row), of_positives = mass * data.labels[row];
        step = cl_masses_added(step, (cl_masses){of_positives, mass - of_positives});
        threshold[kept] = ranking.score[i];
        positive[kept] = step.positive;
        negative[kept] = step.negative;
        if (ranking.score[i] <= ranking.score[i + 1])
            continue;
        kept += step.positive + step.negative > 0;
        step = (cl_masses){};
    }
    tally->last = kept;
}

bool cl_tally_ranked(cl_arena *arena, const cl_ranking *ranking, const cutline_data *data,
                     cl_tally *tally)
{
    if (!ranking)
        return cl_tally_rows(arena, data, tally);
    CL_SCOPED cl_arena scratch = {.job = arena->job};
    uint8_t *packed = cl_take(&scratch, data->rows, sizeof *packed);
    if (!packed || !cl_tally_room(arena, data->rows, data->weights, tally))
        return false;
    const bool small_counts = data->counts && !data->weights && pack_rows(data, packed);
    if (small_counts)
        add_counts(*ranking, packed, data->rows, tally);
    else
        add_steps(*ranking, *data, tally);
    cl_set_first_threshold(tally);
    return small_counts || cl_accumulate_steps(arena->job, tally);
}
