#include "tally/gaps.h"

#include "base/processor.h"
#include "tally/locate.h"
#include "tally/sieve.h"

static constexpr size_t MAX_STRIPES = 16;

/* A good model leaves most negatives in the last gap. Spread over this many slots, they do not
 * wait for each other. */
static constexpr size_t LAST_GAP_SLOTS = 8;

/* For the same reason, a sieve with few marks has several sets of counters. */
static constexpr size_t COUNTER_SETS = 4;
static constexpr size_t FEW_MARKS = 1 << 12;

/* Where most scores are tied with a positive, the sieve settles few, and is given up on. */
static constexpr size_t TRIAL_SCORES = 1 << 10;

typedef struct counting {
    cl_job *job;
    const cutline_data *data;
    const bool *used;
    size_t positive_count;
    double *positive_scores, *positive_masses; /* the latter is nullptr if all are 1 */
    cl_tally positives;
    cl_locator locator;
    cl_sieve sieve; /* not set if the rows have masses */
    size_t stripes, slots;
    double *negatives; /* for each stripe of the scores, the mass in each slot */
} counting;

size_t cl_count_positives(const cutline_data *data, size_t most)
{
    if (data->task == CUTLINE_MULTICLASS)
        return data->rows;
    const size_t cells = cl_score_count(data);
    size_t count = 0;
    for (size_t first = 0; first < cells && count <= most; first += UINT16_MAX) {
        uint16_t some = 0; /* as narrow as a label, which makes for wide vectors */
        for (size_t cell = first; cell < cl_min(first + UINT16_MAX, cells); cell++)
            some += data->labels[cell] == 1;
        count += some;
    }
    return count;
}

static inline void list_positive(const counting *work, const cutline_data *data, size_t cell,
                                 size_t place)
{
    work->positive_scores[place] = cl_score(data, cell);
    if (work->positive_masses)
        work->positive_masses[place] = cl_mass(data, cell / cl_score_width(data));
}

static void list_positives(void *argument, [[maybe_unused]] size_t index)
{
    const counting *work = argument;
    const cutline_data data = *work->data;
    if (data.task == CUTLINE_MULTICLASS) {
        for (size_t row = 0; row < data.rows; row++)
            list_positive(work, &data, row * data.classes + data.labels[row], row);
        return;
    }
    const size_t cells = cl_score_count(&data);
    for (size_t first = 0, place = 0; first < cells; first += CL_BATCH) {
        uint8_t positive[CL_BATCH] = {};
        for (size_t i = 0; i < cl_min(CL_BATCH, cells - first); i++)
            positive[i] = data.labels[first + i] == 1;
        uint64_t found = cl_flags_as_bits(positive);
        for (; found; found &= found - 1)
            list_positive(work, &data, first + (size_t)__builtin_ctzll(found), place++);
    }
}
CL_VECTOR_CLONES(list_positives)

static bool tally_positives(cl_arena *arena, counting *work)
{
    const cutline_data *data = work->data;
    const size_t count = work->positive_count;
    CL_SCOPED cl_arena scratch = {.job = arena->job};
    cutline_label *labels = cl_take(&scratch, count, sizeof *labels);
    work->positive_scores = cl_take(&scratch, count, sizeof(double));
    work->positive_masses =
        cl_has_masses(data) ? cl_take(&scratch, count, sizeof(double)) : nullptr;
    if (!cl_run(arena->job, 1, 0, CL_FASTEST(arena->job, list_positives), work))
        return false;
    for (size_t i = 0; i < count; i++)
        labels[i] = 1;
    const cutline_data positives = {.rows = count,
                                    .labels = labels,
                                    .scores = work->positive_scores,
                                    .weights = data->weights ? work->positive_masses : nullptr,
                                    .counts = data->weights ? nullptr : work->positive_masses};
    return cl_tally_rows(arena, &positives, &work->positives);
}

/* 1 for each of some neighbouring scores that is a negative's, and else 0. */
static inline void flag_negatives(const cutline_data *data, const bool *used, size_t first,
                                  size_t count, uint32_t *restrict negative)
{
    const size_t width = cl_score_width(data);
    if (data->task == CUTLINE_MULTICLASS) {
        for (size_t i = 0; i < count; i++)
            negative[i] = 1;
        for (size_t row = first / width; row * width < first + count; row++)
            if (row * width + data->labels[row] - first < count)
                negative[row * width + data->labels[row] - first] = 0;
    } else {
        cl_prefetch_ahead(data->labels + first, CL_BATCH * sizeof(cutline_label));
        for (size_t i = 0; i < count; i++)
            negative[i] = data->labels[first + i] == 0;
    }
    for (size_t i = 0, k = used ? first % width : 0; used && i < count; i++) {
        negative[i] &= used[k];
        k = k + 1 < width ? k + 1 : 0;
    }
}

/* What some neighbouring scores add to the negatives. */
static inline void copy_negative_masses(const cutline_data *data, const bool *used, size_t first,
                                        size_t count, double *restrict masses)
{
    const size_t width = cl_score_width(data), end = first + count;
    uint32_t negative[CL_BATCH];
    flag_negatives(data, used, first, count, negative);
    for (size_t i = 0; i < count; i++)
        masses[i] = (int32_t)negative[i];
    if (!cl_has_masses(data))
        return;
    for (size_t cell = first, row = first / width; cell < end; row++)
        for (const double mass = cl_mass(data, row); cell < cl_min((row + 1) * width, end); cell++)
            masses[cell - first] *= mass;
}

static inline void add_to_slots(const counting *work, double *scores, const double *masses,
                                size_t count, double *negatives)
{
    const size_t last_gap = 2 * work->positives.last;
    size_t slots[CL_BATCH];
    for (size_t i = 0; i < count; i++) /* what does not count needs no search */
        scores[i] = masses[i] > 0 ? scores[i] : INFINITY;
    cl_find_slots(&work->locator, scores, count, slots);
    for (size_t i = 0; i < count; i++)
        slots[i] =
            ((masses[i] > 0) & (slots[i] != last_gap)) ? slots[i] : last_gap + i % LAST_GAP_SLOTS;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        negatives[slots[i]] += masses[i];
}

static inline void count_batch(const counting *work, const cutline_data *data, size_t first,
                               size_t count, double *negatives)
{
    double scores[CL_BATCH], masses[CL_BATCH];
    cl_copy_scores(data, first, count, scores);
    copy_negative_masses(data, work->used, first, count, masses);
    add_to_slots(work, scores, masses, count, negatives);
}

/* Counts the negatives that the sieve settles, and gives a bit for each of the others. */
static inline uint64_t sift_batch(const counting *work, const cutline_data *data, size_t first,
                                  uint32_t *const counters[COUNTER_SETS])
{
    uint32_t negative[CL_BATCH], place[CL_BATCH], marked[CL_BATCH];
    uint8_t unsettled[CL_BATCH];
    flag_negatives(data, work->used, first, CL_BATCH, negative);
    cl_sift(&work->sieve, data, first, place, marked);
    for (size_t i = 0; i < CL_BATCH; i++) {
        unsettled[i] = (uint8_t)(negative[i] & marked[i]);
        negative[i] &= ~marked[i];
    }
#pragma GCC unroll 2
    for (size_t i = 0; i < CL_BATCH; i += COUNTER_SETS) {
        uint32_t *counter[COUNTER_SETS], added[COUNTER_SETS];
        for (size_t set = 0; set < COUNTER_SETS; set++) {
            counter[set] = counters[set] + place[i + set];
            added[set] = negative[i + set];
        }
        for (size_t set = 0; set < COUNTER_SETS; set++)
            *counter[set] += added[set];
    }
    return cl_flags_as_bits(unsettled);
}

/* Counts whole batches for as long as the sieve pays. Returns the cell at which it stopped. */
static inline size_t sift_cells(const counting *work, const cutline_data *data, cl_range cells,
                                double *negatives)
{
    const size_t places = work->sieve.marks + 1, sets = places <= FEW_MARKS ? COUNTER_SETS : 1;
    CL_SCOPED cl_arena scratch = {.job = work->job};
    uint32_t *counts = cl_take_zeroed(&scratch, sets * places, sizeof *counts);
    if (!counts)
        return cells.to;
    uint32_t *counters[COUNTER_SETS];
    for (size_t set = 0; set < COUNTER_SETS; set++)
        counters[set] = counts + set % sets * places;
    double waiting[2 * CL_BATCH], ones[CL_BATCH];
    for (size_t i = 0; i < CL_BATCH; i++)
        ones[i] = 1;
    size_t first = cells.from, count = 0, searched = 0;
    for (; first + CL_BATCH <= cells.to && 2 * searched < first - cells.from + TRIAL_SCORES;
         first += CL_BATCH) {
        for (uint64_t rest = sift_batch(work, data, first, counters); rest; rest &= rest - 1)
            waiting[count++] = cl_score(data, first + (size_t)__builtin_ctzll(rest));
        if (count >= CL_BATCH) {
            count -= CL_BATCH;
            searched += CL_BATCH;
            add_to_slots(work, waiting + count, ones, CL_BATCH, negatives);
        }
    }
    add_to_slots(work, waiting, ones, count, negatives);
    for (size_t set = 0; set < sets; set++)
        for (size_t place = 0; place < places; place++)
            negatives[2 * (size_t)work->sieve.cuts_in[place]] += counters[set][place];
    return first;
}

static void count_stripe(void *argument, size_t stripe)
{
    const counting *work = argument;
    const cutline_data data = *work->data;
    const cl_range cells = cl_part(cl_score_count(&data), work->stripes, stripe);
    double *negatives = work->negatives + stripe * work->slots;
    memset(negatives, 0, work->slots * sizeof *negatives);
    size_t first = work->sieve.words ? sift_cells(work, &data, cells, negatives) : cells.from;
    for (; first + CL_BATCH <= cells.to; first += CL_BATCH)
        count_batch(work, &data, first, CL_BATCH, negatives);
    count_batch(work, &data, first, cells.to - first, negatives);
}
CL_VECTOR_CLONES(count_stripe)

/* Leaves the sums in the first stripe, and the last gap's in one slot. */
static void add_up_stripes(const counting *work)
{
    double *negatives = work->negatives;
    for (size_t stripe = 1; stripe < work->stripes; stripe++)
        for (size_t slot = 0; slot < work->slots; slot++)
            negatives[slot] += negatives[stripe * work->slots + slot];
    for (size_t slot = work->slots - 1; slot > 2 * work->positives.last; slot--)
        negatives[slot - 1] += negatives[slot];
}

/* An empty gap is written too, and then overwritten, so that nothing branches on it. */
static void write_cuts(const cl_tally *positives, const double *negatives, cl_tally *tally)
{
    size_t next = 1;
    double fp = 0;
    for (size_t cut = 0;; cut++) {
        const double gap = negatives[2 * cut];
        tally->threshold[next] = cut < positives->last ? positives->threshold[cut + 1] : -INFINITY;
        tally->tp[next] = positives->tp[cut];
        tally->fp[next] = fp + gap;
        if (tally->positive_step) {
            tally->positive_step[next] = 0;
            tally->negative_step[next] = gap;
        }
        next += gap > 0;
        if (cut == positives->last)
            break;
        const double tied = negatives[2 * cut + 1];
        tally->threshold[next] = positives->threshold[cut + 1];
        tally->tp[next] = positives->tp[cut + 1];
        tally->fp[next] = fp += gap + tied;
        if (tally->positive_step) {
            tally->positive_step[next] = positives->positive_step[cut + 1];
            tally->negative_step[next] = tied;
        }
        next++;
    }
    tally->last = next - 1;
}

bool cl_tally_gaps(cl_arena *arena, const cutline_data *data, const bool *used, size_t positives,
                   cl_tally *tally)
{
    cl_job *job = arena->job;
    CL_SCOPED cl_arena scratch = {.job = job};
    counting work = {job, data, used, .positive_count = positives};
    if (!tally_positives(&scratch, &work) ||
        !cl_locator_for(&scratch, &work.positives, &work.locator) ||
        (!cl_has_masses(data) &&
         !cl_sieve_for(&scratch, &work.positives, work.locator.bins, &work.sieve)))
        return false;
    const size_t cells = cl_score_count(data);
    work.slots = 2 * work.positives.last + LAST_GAP_SLOTS;
    work.stripes =
        cl_min(cl_part_count(cells, cl_max(4 * work.slots, CL_PARALLEL_WORK)), MAX_STRIPES);
    work.negatives = cl_take(&scratch, work.stripes * work.slots, sizeof(double));
    if (!cl_run(job, work.stripes, cells, CL_FASTEST(job, count_stripe), &work) ||
        !cl_tally_room(arena, 2 * work.positives.last + 1, data->weights, tally))
        return false;
    add_up_stripes(&work);
    write_cuts(&work.positives, work.negatives, tally);
    tally->detail = CL_GAPS;
    tally->abridgeable = !cl_has_masses(data);
    cl_set_first_threshold(tally);
    return !data->weights || cl_accumulate_steps(job, tally);
}

typedef struct searching {
    const cutline_data *rows;
    double limit;
    double highest[CL_MAX_PARTS];
} searching;

static void search_part(void *argument, size_t part)
{
    searching *work = argument;
    const cutline_data data = *work->rows;
    work->highest[part] =
        cl_highest_below(&data, cl_part(data.rows, cl_row_parts(&data), part), work->limit);
}
CL_VECTOR_CLONES(search_part)

bool cl_find_next_score(cl_job *job, const cutline_data *rows, size_t cut, cl_tally *tally)
{
    if (cut == tally->last)
        return true;
    searching work = {rows, .limit = cut ? tally->threshold[cut] : INFINITY};
    if (!cl_run(job, cl_row_parts(rows), rows->rows, CL_FASTEST(job, search_part), &work))
        return false;
    for (size_t part = 0; part < cl_row_parts(rows); part++)
        tally->threshold[cut + 1] = fmax(tally->threshold[cut + 1], work.highest[part]);
    cl_set_first_threshold(tally);
    return true;
}
