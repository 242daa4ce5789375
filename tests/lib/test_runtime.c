/* What the caller lends: threads, memory, and the right to cancel. */
#include "support/draw.h"
#include "support/figures.h"
#include "support/rows.h"
#include "support/runtimes.h"

#include <pthread.h>

/* A call that reaches as much of the library as one call can. */
typedef struct call {
    cutline_data data;
    cutline_options options;
    const double *models[3]; /* for a comparison */

    cutline_report *report;
    cutline_comparison *comparison;
    cutline_error error;
} call;

enum { COMPARISON = CUTLINE_MULTILABEL + 1, CALL_KINDS };

static call draw_call(unsigned kind, recipe plan, size_t resamples)
{
    plan.task = kind == COMPARISON ? CUTLINE_BINARY : (cutline_task)kind;
    plan.classes = 3;
    plan.groups = kind == COMPARISON ? 0 : 2;
    call made = {.data = draw_batch(plan), .options = cutline_default_options()};
    made.options.confidence = 0.9;
    made.options.bootstrap = resamples;
    made.options.max_points = 8;
    made.options.transform = plan.logits ? CUTLINE_TRANSFORM_SIGMOID : CUTLINE_TRANSFORM_NONE;
    for (size_t m = 0; kind == COMPARISON && m < countof(made.models); m++)
        made.models[m] = draw_batch(plan).scores;
    return made;
}

static cutline_status run(call *made, const cutline_runtime *runtime)
{
    if (!made->models[0])
        return cutline_evaluate(&made->data, &made->options, runtime, &made->report, &made->error);
    return cutline_compare(&made->data, made->models, countof(made->models), &made->options,
                           runtime, &made->comparison, &made->error);
}

static const figure *take_figures(call *made)
{
    CHECK(made->report || made->comparison);
    const figure *figures =
        made->report ? report_figures(made->report) : comparison_figures(made->comparison);
    cutline_report_free(made->report);
    cutline_comparison_free(made->comparison);
    return figures;
}

static const figure *figures_on(const cutline_runtime *runtime, call made)
{
    CHECK_EQUAL(run(&made, runtime), CUTLINE_OK);
    return take_figures(&made);
}

static void check_same_bits(call made)
{
    const figure *alone = figures_on(nullptr, made);
    check_figures(figures_on(&BACKWARDS, made), alone, 0);
    check_figures(figures_on(&TWO_THREADS, made), alone, 0);
    for (cutline_instructions set = CUTLINE_UP_TO_AVX2; set <= CUTLINE_BASE_INSTRUCTIONS; set++)
        check_figures(figures_on(&(cutline_runtime){.instructions = set}, made), alone, 0);
}

Test(runtime, large_batches_give_the_same_bits_in_any_order)
{
    FOR_SEEDS (CALL_KINDS) {
        check_same_bits(draw_call(seed, (recipe){.rows = 140000, .masses = WEIGHTS}, 0));
    }
}

Test(runtime, resamples_give_the_same_bits_in_any_order)
{
    FOR_SEEDS (CALL_KINDS *MASS_KINDS) {
        recipe plan = {.rows = 500, .masses = (masses)(seed / CALL_KINDS)};
        check_same_bits(draw_call(seed % CALL_KINDS, plan, 100));
    }
}

static void *run_repeatedly(void *argument)
{
    call *made = argument;
    for (int round = 0; round < 20; round++) {
        cutline_report_free(made->report);
        cutline_comparison_free(made->comparison);
        run(made, nullptr);
    }
    return nullptr;
}

Test(runtime, many_callers_share_their_inputs)
{
    enum { THREADS = 4 * CALL_KINDS };
    call originals[CALL_KINDS], calls[THREADS];
    pthread_t threads[THREADS];
    for (unsigned kind = 0; kind < CALL_KINDS; kind++)
        originals[kind] = draw_call(kind, (recipe){.rows = 500}, 5);
    for (size_t i = 0; i < THREADS; i++) {
        calls[i] = originals[i % CALL_KINDS];
        CHECK(pthread_create(&threads[i], nullptr, run_repeatedly, &calls[i]) == 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], nullptr);
        check_figures(take_figures(&calls[i]), figures_on(nullptr, originals[i % CALL_KINDS]), 0);
    }
}

/* Upsets the first, second, third step until a call gets through all of its steps. A call that
 * shrugs an upset off must still be right. */
static void upset_each_step(call original, const cutline_runtime *base, cutline_status upset)
{
    bool memory = upset == CUTLINE_OUT_OF_MEMORY;
    const figure *expected = figures_on(nullptr, original);
    size_t stopped = 0;
    for (size_t step = 1, steps = 1; step <= steps; step++) {
        meter counts = {.failing_allocation = memory ? step : 0,
                        .cancelling_poll = memory ? 0 : step};
        cutline_runtime runtime = metered(&counts, base);
        call made = original;
        cutline_status status = run(&made, &runtime);
        if (status == CUTLINE_OK) {
            check_figures(take_figures(&made), expected, 0);
        } else {
            CHECK_EQUAL(status, upset);
            CHECK(!made.report && !made.comparison && made.error.message);
            stopped++;
        }
        CHECK_EQUAL(counts.live_blocks, 0);
        steps = 1 + (memory ? counts.allocations : counts.polls);
    }
    CHECK(stopped > 0);
}

static void upset_small_calls(cutline_status upset)
{
    FOR_SEEDS (2 * CALL_KINDS) {
        bool plain = seed < CALL_KINDS;
        recipe plan = {.rows = 40, .logits = !plain, .masses = plain ? UNIT_MASSES : WEIGHTS};
        upset_each_step(draw_call(seed % CALL_KINDS, plan, 3), plain ? nullptr : &BACKWARDS, upset);
    }
}

static void upset_a_large_call(cutline_status upset)
{
    call made = {.data = draw_batch((recipe){.rows = 140000}),
                 .options = cutline_default_options()};
    upset_each_step(made, &TWO_THREADS, upset);
}

Test(runtime, any_allocation_may_fail)
{
    upset_small_calls(CUTLINE_OUT_OF_MEMORY);
}

Test(runtime, any_allocation_may_fail_with_many_classes)
{
    recipe plan = {.task = CUTLINE_MULTICLASS, .rows = 30, .classes = 17};
    call made = {.data = draw_batch(plan), .options = cutline_default_options()};
    upset_each_step(made, nullptr, CUTLINE_OUT_OF_MEMORY);
}

Test(runtime, any_allocation_may_fail_with_rare_positives)
{
    call made = {.data = draw_batch((recipe){.rows = 2000}), .options = cutline_default_options()};
    cutline_label *labels = SCRATCH(cutline_label, made.data.rows);
    labels[7] = labels[1500] = 1;
    made.data.labels = labels;
    made.options.parts = CUTLINE_PART(AREAS) | CUTLINE_PART(RECOMMENDED);
    upset_each_step(made, nullptr, CUTLINE_OUT_OF_MEMORY);
}

Test(runtime, any_allocation_may_fail_among_many_small_groups)
{
    /* Only the first few have rows, which keeps the steps few. */
    call made = {.data = draw_batch((recipe){.rows = 30, .groups = 3}),
                 .options = cutline_default_options()};
    made.data.group_count = 129;
    upset_each_step(made, nullptr, CUTLINE_OUT_OF_MEMORY);
}

Test(runtime, any_allocation_may_fail_on_threads)
{
    upset_a_large_call(CUTLINE_OUT_OF_MEMORY);
}

Test(runtime, any_poll_may_cancel)
{
    upset_small_calls(CUTLINE_CANCELLED);
}

Test(runtime, any_poll_may_cancel_on_threads)
{
    upset_a_large_call(CUTLINE_CANCELLED);
}

Test(runtime, a_bootstrap_of_many_minutes_can_be_cancelled, .timeout = 60)
{
    call made = draw_call(CUTLINE_BINARY, (recipe){.rows = 20000}, 1000000);
    meter counts = {.cancelling_poll = 100};
    cutline_runtime runtime = metered(&counts, nullptr);
    CHECK_EQUAL(run(&made, &runtime), CUTLINE_CANCELLED);
    CHECK_EQUAL(counts.live_blocks, 0);
}
