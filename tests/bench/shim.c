/* The library behind a few flat arguments, for shim.py, which mirrors the two structs. */
#include "server/resources/runtime.h"

#include <malloc.h>
#include <math.h>
#include <stdatomic.h>
#include <stdcountof.h>
#include <stdlib.h>

typedef struct shim_call {
    cutline_task task;
    size_t rows, classes;
    const cutline_label *labels, *predictions;
    const double *scores;
    const float *scores_f32;
    const double *weights, *counts;
    const uint32_t *groups;
    size_t group_count;
    const double *miss_costs, *false_alarm_costs, *hit_costs, *cost_matrix;
    const double *rival_scores; /* asks for a comparison */
    double cost_ratio, confidence, min_precision;
    double miss_cost, false_alarm_cost, hit_cost, review_cost, max_review_rate;
    size_t max_points, bootstrap, extras;
    bool class_curves, threaded, metered;
} shim_call;

typedef struct shim_answer {
    double auroc, auprc, threshold, cost, low, high, z, slope, peak_bytes;
} shim_answer;

static resources *shared;
static atomic_size_t live_bytes, peak_bytes;

bool shim_start()
{
    shared = resources_create(0, 0);
    return shared != nullptr;
}

static void *reallocate_metered(void *unused, void *block, size_t size)
{
    (void)unused;
    live_bytes -= malloc_usable_size(block);
    if (size == 0) {
        free(block);
        return nullptr;
    }
    void *moved = realloc(block, size);
    size_t added = malloc_usable_size(moved ? moved : block);
    size_t live = atomic_fetch_add(&live_bytes, added) + added, peak = atomic_load(&peak_bytes);
    while (live > peak && !atomic_compare_exchange_weak(&peak_bytes, &peak, live))
        continue;
    return moved;
}

/* The call has members of its own, so that shim.py need not follow the library's structs. */
static cutline_data data_of(const shim_call *call)
{
    return (cutline_data){.task = call->task,
                          .rows = call->rows,
                          .classes = call->classes,
                          .labels = call->labels,
                          .predictions = call->predictions,
                          .scores = call->scores,
                          .scores_f32 = call->scores_f32,
                          .weights = call->weights,
                          .counts = call->counts,
                          .groups = call->groups,
                          .group_count = call->group_count,
                          .miss_costs = call->miss_costs,
                          .false_alarm_costs = call->false_alarm_costs,
                          .hit_costs = call->hit_costs};
}

static bool evaluate(const shim_call *call, const cutline_options *options,
                     const cutline_runtime *runtime, shim_answer *answer)
{
    const cutline_data data = data_of(call);
    cutline_report *report;
    if (cutline_evaluate(&data, options, runtime, &report, nullptr) != CUTLINE_OK)
        return false;
    answer->auroc = report->auroc;
    answer->auprc = report->auprc;
    answer->threshold = report->recommended.point.threshold;
    answer->cost = report->recommended.point.cost;
    answer->slope = report->calibration.slope;
    if (report->intervals) {
        answer->low = report->intervals->auroc_delong.low;
        answer->high = report->intervals->auroc_delong.high;
    }
    cutline_report_free(report);
    return true;
}

static bool compare(const shim_call *call, const cutline_options *options,
                    const cutline_runtime *runtime, shim_answer *answer)
{
    const double *scores[] = {call->scores, call->rival_scores};
    const cutline_data data = data_of(call);
    cutline_comparison *comparison;
    if (cutline_compare(&data, scores, 2, options, runtime, &comparison, nullptr) != CUTLINE_OK)
        return false;
    answer->z = comparison->pairs[0].z;
    cutline_comparison_free(comparison);
    return true;
}

/* The bits of `extras`, as in shim.py. */
static void add_extras(size_t extras, cutline_options *options)
{
    static const cutline_parts parts[] = {
        CUTLINE_PART(SEPARATION), CUTLINE_PART(GAINS_CURVE),    CUTLINE_PART(NET_BENEFIT_CURVE),
        CUTLINE_PART(HISTOGRAM),  CUTLINE_PART(ISOTONIC_CURVE), CUTLINE_PART(CALIBRATION),
        CUTLINE_PART(TOP_LABEL)};
    static const cutline_target targets[] = {
        {CUTLINE_AT_THRESHOLD, 0.5}, {CUTLINE_AT_FPR, 0.01},        {CUTLINE_AT_RECALL, 0.9},
        {CUTLINE_AT_PRECISION, 0.8}, {CUTLINE_AT_ALERT_RATE, 0.02}, {CUTLINE_AT_ALERTS, 500}};
    constexpr size_t POINTS = 1 << countof(parts);
    constexpr size_t LOWER = 2 * POINTS;
    constexpr size_t ALONE = 2 * LOWER;
    options->parts = extras & ALONE ? 0 : options->parts;
    for (size_t bit = 0; bit < countof(parts); bit++)
        options->parts |= extras >> bit & 1 ? parts[bit] : 0;
    options->at = targets;
    options->at_count = extras & POINTS ? countof(targets) : 0;
    options->direction = extras & LOWER ? CUTLINE_LOWER : CUTLINE_HIGHER;
}

bool shim_run(const shim_call *call, shim_answer *answer)
{
    cutline_options options = cutline_default_options();
    options.cost_ratio = call->cost_ratio;
    options.confidence = call->confidence;
    options.min_precision = call->min_precision;
    options.max_points = call->max_points;
    options.bootstrap = call->bootstrap;
    options.class_curves = call->class_curves;
    options.miss_cost = call->miss_cost;
    options.false_alarm_cost = call->false_alarm_cost;
    options.hit_cost = call->hit_cost;
    options.review_cost = call->review_cost;
    options.max_review_rate = call->max_review_rate;
    options.cost_matrix = call->cost_matrix;
    if (call->miss_costs || call->cost_matrix || !isnan(call->miss_cost))
        options.parts |= CUTLINE_PART(BY_EXPECTED_COST);
    add_extras(call->extras, &options);

    cutline_runtime runtime = resources_runtime(shared);
    if (call->metered)
        runtime.reallocate = reallocate_metered;
    peak_bytes = 0;
    bool done = (call->rival_scores ? compare : evaluate)(
        call, &options, call->threaded ? &runtime : nullptr, answer);
    answer->peak_bytes = (double)peak_bytes;
    return done;
}
