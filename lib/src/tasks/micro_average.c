#include "tasks/micro_average.h"

#include "base/processor.h"
#include "base/rows.h"
#include "tally/areas.h"
#include "tally/curve.h"
#include "tally/locate.h"
#include "tasks/averages.h"

constexpr size_t SCORES_PER_RARE_POSITIVE = 16;
constexpr size_t MAX_STRIPES = 16;

typedef struct averaging {
    const cutline_data *data;
    const bool *used; /* by class */
    cl_tally positives;
    cl_locator locator;
    size_t stripes, slots;
    /* For each stripe: the negative mass above the positives' cut 1, tied with it, between cuts
     * 1 and 2, tied with cut 2, and so on. The last slot takes what does not count. */
    double *negatives;
} averaging;

static inline bool is_positive(const cutline_data *data, size_t row, size_t k)
{
    return data->task == CUTLINE_MULTICLASS ? data->labels[row] == k
                                            : data->labels[row * data->classes + k] == 1;
}

static inline bool is_unknown(const cutline_data *data, size_t cell)
{
    return data->task == CUTLINE_MULTILABEL && data->labels[cell] == CUTLINE_NO_LABEL;
}

static bool any_unknown(const cutline_data *data)
{
    cutline_label any = 0;
    for (size_t cell = 0; data->task == CUTLINE_MULTILABEL && cell < cl_score_count(data); cell++)
        any |= data->labels[cell];
    return any == CUTLINE_NO_LABEL;
}

/* Narrows some classes to those that could be positive in a row. */
static inline cl_range maybe_positive(const cutline_data *data, size_t row, cl_range classes)
{
    if (data->task == CUTLINE_MULTILABEL)
        return classes;
    size_t own = data->labels[row];
    return (cl_range){cl_max(classes.from, own), cl_min(classes.to, own + 1)};
}

static size_t count_positives(const cutline_data *data)
{
    if (data->task == CUTLINE_MULTICLASS)
        return data->rows;
    size_t count = 0;
    for (size_t cell = 0; cell < cl_score_count(data); cell++)
        count += data->labels[cell] == 1;
    return count;
}

static bool tally_every_score(cl_arena *arena, const averaging *work, const cl_ranking *ranking,
                              cl_tally *tally)
{
    const cutline_data *data = work->data;
    bool masses_vary = cl_has_masses(data) || any_unknown(data);
    for (size_t k = 0; k < data->classes; k++)
        masses_vary |= !work->used[k];
    size_t count = cl_score_count(data);
    cutline_label *labels = cl_take(arena, count, sizeof *labels);
    double *masses = masses_vary ? cl_take(arena, count, sizeof *masses) : nullptr;
    if (!labels || (masses_vary && !masses))
        return false;
    for (size_t row = 0, cell = 0; row < data->rows; row++) {
        for (size_t k = 0; k < data->classes; k++, cell++) {
            labels[cell] = is_positive(data, row, k);
            if (masses)
                masses[cell] = work->used[k] && !is_unknown(data, cell) ? cl_mass(data, row) : 0;
        }
    }
    const cutline_data flattened = {.rows = count,
                                    .labels = labels,
                                    .scores = data->scores,
                                    .scores_f32 = data->scores_f32,
                                    .weights = data->weights ? masses : nullptr,
                                    .counts = data->weights ? nullptr : masses};
    return cl_tally_ranked(arena, ranking, &flattened, tally);
}

static bool tally_positives(cl_arena *arena, const cutline_data *data, size_t count,
                            cl_tally *tally)
{
    cutline_label *labels = cl_take(arena, count, sizeof *labels);
    double *scores = cl_take(arena, count, sizeof *scores);
    double *masses = cl_take(arena, count, sizeof *masses);
    if (!labels || !scores || !masses)
        return false;
    for (size_t row = 0, next = 0; row < data->rows; row++) {
        cl_range candidates = maybe_positive(data, row, (cl_range){0, data->classes});
        for (size_t k = candidates.from; k < candidates.to; k++) {
            if (is_positive(data, row, k)) {
                labels[next] = 1;
                scores[next] = cl_score(data, row * data->classes + k);
                masses[next++] = cl_mass(data, row);
            }
        }
    }
    const cutline_data positives = {.rows = count,
                                    .labels = labels,
                                    .scores = scores,
                                    .weights = data->weights ? masses : nullptr,
                                    .counts = data->weights ? nullptr : masses};
    return cl_tally_rows(arena, &positives, tally);
}

static inline void add_to_slots(double *sums, const size_t *slots, size_t count, double mass)
{
    for (size_t first = 0; first < count; first += CL_AT_ONCE) {
        double *sum[CL_AT_ONCE];
        for (size_t i = 0; i < CL_AT_ONCE; i++)
            sum[i] = sums + slots[first + i];
        for (size_t i = 0; i < CL_AT_ONCE; i++)
            *sum[i] += mass;
    }
}

static void count_stripe(void *argument, size_t stripe)
{
    const averaging *work = argument;
    const cutline_data data = *work->data;
    const bool *used = work->used;
    double *negatives = work->negatives + stripe * work->slots;
    cl_range rows = cl_part(data.rows, work->stripes, stripe);
    for (size_t row = rows.from; row < rows.to; row++) {
        double mass = cl_mass(&data, row);
        for (size_t from = 0; from < data.classes; from += CL_BATCH) {
            size_t count = cl_min(CL_BATCH, data.classes - from);
            cl_place places[CL_BATCH];
            cl_locate(&work->locator, &data, row * data.classes + from, count, places);
            size_t slots[CL_BATCH], left_out = work->slots - 1;
            for (size_t i = 0; i < count; i++)
                slots[i] = used[from + i] ? (size_t)places[i].above + places[i].at_least : left_out;
            for (size_t i = count; i % CL_AT_ONCE; i++)
                slots[i] = left_out;
            cl_range own = maybe_positive(&data, row, (cl_range){from, from + count});
            for (size_t k = own.from; k < own.to; k++)
                slots[k - from] =
                    is_positive(&data, row, k) || is_unknown(&data, row * data.classes + k)
                        ? left_out
                        : slots[k - from];
            add_to_slots(negatives, slots, count, mass);
        }
    }
}
CL_VECTOR_CLONES(count_stripe)

/* Its cuts are true operating points. Those that it lacks lie on straight lines between them. */
static bool tally_gaps(cl_arena *arena, averaging *work, size_t positives, cl_tally *tally)
{
    size_t scores = cl_score_count(work->data);
    if (!tally_positives(arena, work->data, positives, &work->positives) ||
        !cl_locator_for(arena, &work->positives, &work->locator))
        return false;
    work->slots = 2 * work->positives.last + 2;
    work->stripes = cl_min(cl_part_count(scores, 4 * work->slots), MAX_STRIPES);
    work->negatives = cl_take_zeroed(arena, work->stripes * work->slots, sizeof(double));
    if (!work->negatives ||
        !cl_run(arena->job, work->stripes, scores, CL_FASTEST(arena->job, count_stripe), work) ||
        !cl_tally_like(arena, &work->positives, work->slots, tally))
        return false;
    for (size_t slot = 0; slot < work->slots - 1; slot++) {
        double mass = 0;
        for (size_t stripe = 0; stripe < work->stripes; stripe++)
            mass += work->negatives[stripe * work->slots + slot];
        double tied = slot % 2 ? cl_step_to(&work->positives, (slot + 1) / 2).positive : 0;
        if (tied > 0 || mass > 0)
            cl_append_step(tally, NAN, (cl_masses){tied, mass});
    }
    return cl_accumulate_steps(arena->job, tally);
}

static bool are_rare(size_t positives, const cutline_options *options, const cutline_data *data)
{
    return positives <= cl_score_count(data) / SCORES_PER_RARE_POSITIVE &&
           options->max_points != CUTLINE_ALL_POINTS;
}

bool cl_micro_average_sorts(const cutline_options *options, const cutline_data *data)
{
    return !are_rare(count_positives(data), options, data);
}

static bool micro_average(cl_arena *scratch, const cl_settings *settings, const cutline_data *data,
                          cutline_report *report)
{
    const cutline_options *options = &settings->options;
    bool *used = cl_take(scratch, data->classes, sizeof *used);
    if (!used)
        return false;
    for (size_t k = 0; k < data->classes; k++)
        used[k] = cl_is_used(&report->classes[k]);

    averaging work = {.data = data, .used = used};
    size_t positives = count_positives(data);
    bool rare = are_rare(positives, options, data);
    cl_tally tally;
    cl_areas areas;
    if (!(rare ? tally_gaps(scratch, &work, positives, &tally)
               : tally_every_score(scratch, &work, settings->micro_ranking, &tally)) ||
        !cl_measure_areas(scratch->job, &tally, false, (cl_cells){}, &areas))
        return false;
    report->micro.auroc = areas.roc;
    report->micro.auprc = areas.pr;
    tally.threshold = nullptr; /* an averaged curve has none */
    return cl_tally_curves(scratch->job, &tally, options->max_points, 0,
                           CL_WANTS(options, ROC_CURVE) ? &report->micro.roc : nullptr,
                           CL_WANTS(options, PR_CURVE) ? &report->micro.pr : nullptr);
}

bool cl_micro_average_areas(cl_job *job, const cl_settings *settings, const cutline_data *data,
                            cutline_report *report)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    return micro_average(&scratch, settings, data, report);
}
