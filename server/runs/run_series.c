/* What is cached is a whole stretch, under a key that covers all that its table is made from. The
 * stretches are the same whatever the cache holds, so it cannot change a digit or a refusal. */
#include "server/runs/run_series.h"

#include "api/evaluation/evaluation.h"
#include "server/runs/stretches.h"

#include <math.h>

/* The budget for each score in a stretch. Evaluating one takes about a quarter of this. */
static constexpr double BYTES_PER_SCORE = 256;

/* A stretch with this many scores gets all threads; smaller ones get one each. */
static constexpr double SCORES_TO_SHARE = 1 << 19;

typedef struct pending_stretch {
    const stretch *steps;
    digest key;
} pending_stretch;

typedef struct series_job {
    context *ctx;
    series_maker *maker;
    series_setup setup;
    run_source source; /* a copy, which can be given a lock */
    stretch_list stretches;
    size_t small_count;
    pending_stretch *small; /* those that wait to be evaluated side by side */

    pthread_mutex_t lock; /* guards the maker's `work`, and all below */
    size_t first_failed;  /* of the small ones */
    problem failure;
} series_job;

static double scores_in_row(const series_job *job)
{
    return (double)manifest_widest(&job->source.layout);
}

static double most_scores_at_once(const series_job *job)
{
    return fmin((double)resources_memory_budget(job->setup.resources) / BYTES_PER_SCORE,
                (double)job->ctx->limits->most[LIMIT_scores] / 2);
}

static double rows_within(const batch_list *batches, time_range range)
{
    double rows = 0;
    for (size_t i = 0; i < batches->count; i++)
        if (batches->items[i].times.from >= range.from && batches->items[i].times.to <= range.to)
            rows += (double)batches->items[i].rows;
    return rows;
}

/* Weighs only the batches that lie in every step of a stretch, and so needs no rows. */
static bool may_be_within_limit(const series_job *job)
{
    const time_steps *steps = &job->maker->steps;
    double rows = 0;
    for (size_t i = 0; i < job->stretches.count && job->maker->chosen->where.count == 0; i++) {
        const stretch *each = &job->stretches.items[i];
        const time_range common = {step_range(steps, each->first + each->count - 1).from,
                                   step_range(steps, each->first).to};
        rows += (double)each->count * rows_within(&each->part.batches, common);
    }
    return allows_product(job->ctx, LIMIT_series_scores, rows);
}

static bool add_work(context *ctx, series_job *job, const series_work *more)
{
    pthread_mutex_lock(&job->lock);
    const bool allowed = series_add_work(ctx, &job->maker->work, more);
    pthread_mutex_unlock(&job->lock);
    return allowed;
}

/* ---- The cache ------------------------------------------------------------------------------ */

static void digest_labels(digest *key, const label_set *labels)
{
    digest_add(key, &labels->count, sizeof labels->count);
    for (size_t i = 0; i < labels->count; i++)
        digest_text(key, labels->items[i].text);
}

static void digest_source(digest *key, const run_source *source, const options *chosen)
{
    const bool multilabel = options_ask_for(chosen, CUTLINE_MULTILABEL);
    digest_add(key, &multilabel, sizeof multilabel);
    digest_labels(key, &source->labels.classes);
    digest_labels(key, &source->labels.predicted);
    for (role which = 0; which < ROLE_COUNT; which++) {
        const name_list *names = &source->layout.sources[which];
        digest_add(key, &names->count, sizeof names->count);
        for (size_t i = 0; i < names->count; i++)
            digest_text(key, names->items[i]);
    }
}

static digest key_of(const series_job *job, const stretch *steps)
{
    digest key = job->setup.inputs;
    digest_add(&key, &steps->part.range, sizeof steps->part.range);
    for (size_t step = steps->first; step < steps->first + steps->count; step++) {
        const time_range range = step_range(&job->maker->steps, step);
        digest_add(&key, &range, sizeof range);
    }
    for (size_t i = 0; i < steps->part.batches.count; i++) {
        const stored_batch *batch = &steps->part.batches.items[i];
        digest_add(&key, (int64_t[]){batch->id, batch->revision}, 2 * sizeof(int64_t));
        if (batch->revision == 0)
            digest_text(&key, job->source.whole->revision);
    }
    return key;
}

/* An entry is the work that it took, and then each step's length and bytes. */
static bool remember(context *ctx, const series_job *job, const pending_stretch *done,
                     const series_work *work)
{
    document entry = {.ctx = ctx};
    document_append(&entry, (const char *)work, sizeof *work);
    const step_numbers *numbers = job->maker->numbers + done->steps->first;
    for (size_t i = 0; i < done->steps->count; i++) {
        document_append(&entry, (const char *)&numbers[i].length, sizeof numbers->length);
        if (numbers[i].bytes)
            document_append(&entry, numbers[i].bytes, numbers[i].length);
    }
    const bool written = !entry.failed;
    if (written)
        result_cache_add(job->setup.cache, done->key, entry.text, entry.length);
    document_free(&entry);
    return written;
}

static bool recall(series_job *job, const stretch *steps, const char *entry)
{
    series_work work;
    memcpy(&work, entry, sizeof work);
    entry += sizeof work;
    step_numbers *numbers = job->maker->numbers + steps->first;
    for (size_t i = 0; i < steps->count; i++) {
        size_t length;
        memcpy(&length, entry, sizeof length);
        entry += sizeof length;
        if (length > 0 && !(numbers[i].bytes = context_string(job->ctx, entry, length)))
            return false;
        numbers[i].length = length;
        entry += length;
    }
    return add_work(job->ctx, job, &work);
}

/* ---- Evaluating ----------------------------------------------------------------------------- */

/* Steps are empty, and no error, where `where` or the ignored labels leave no rows. */
static bool evaluate(context *ctx, series_job *job, const pending_stretch *pending)
{
    const stretch *steps = pending->steps;
    pthread_mutex_lock(&job->lock);
    series_maker maker = *job->maker;
    pthread_mutex_unlock(&job->lock);
    maker.ctx = ctx;
    maker.work = (series_work){};
    table rows = {};
    const bool done =
        merge_part(ctx, &job->source, &steps->part, &rows, &(bool){}) &&
        (rows.rows == 0 || series_evaluate(&maker, &rows, steps->first, steps->count) ||
         ctx->problem.kind == PROBLEM_NO_ROWS);
    table_free(ctx, &rows);
    return done && remember(ctx, job, pending, &maker.work) && add_work(ctx, job, &maker.work);
}

/* Of several failures, the earliest stretch's is given, as it would be on one thread. */
static void evaluate_small(void *argument, size_t index)
{
    series_job *job = argument;
    context alone = {.limits = job->ctx->limits, .runtime = job->ctx->runtime};
    alone.runtime.parallel_for = nullptr;
    pthread_mutex_lock(&job->lock);
    const bool needed = index < job->first_failed;
    pthread_mutex_unlock(&job->lock);
    if (!needed || evaluate(&alone, job, &job->small[index]))
        return;
    pthread_mutex_lock(&job->lock);
    if (index < job->first_failed) {
        job->first_failed = index;
        job->failure = alone.problem;
    }
    pthread_mutex_unlock(&job->lock);
}

static bool finish_small(series_job *job)
{
    const size_t count = job->small_count;
    job->small_count = 0;
    if (count < 2)
        return count == 0 || evaluate(job->ctx, job, job->small);
    pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    job->source.turn = &turn;
    job->first_failed = count;
    context_parallel_for(job->ctx, count, evaluate_small, job);
    job->source.turn = nullptr;
    pthread_mutex_destroy(&turn);
    if (job->first_failed < count)
        job->ctx->problem = job->failure;
    return job->first_failed == count;
}

static bool is_small(const series_job *job, const stretch *steps)
{
    const double scores = scores_in_row(job) * rows_within(&steps->part.batches, ALL_TIME);
    return scores < SCORES_TO_SHARE &&
           scores * resources_threads(job->setup.resources) <= most_scores_at_once(job);
}

static bool take_stretch(series_job *job, const stretch *steps)
{
    if (steps->part.batches.count == 0)
        return true;
    const pending_stretch pending = {steps, key_of(job, steps)};
    char *entry;
    if (!result_cache_find(job->ctx, job->setup.cache, pending.key, &entry, &(size_t){}))
        return false;
    if (entry) {
        const bool done = recall(job, steps, entry);
        context_free(job->ctx, entry);
        return done;
    }
    if (!is_small(job, steps))
        return finish_small(job) && evaluate(job->ctx, job, &pending);
    job->small[job->small_count++] = pending;
    return true;
}

/* Even a series with no rows has its fields, and checks its options. That takes a table. */
static bool declare_if_empty(series_job *job)
{
    series_maker *maker = job->maker;
    for (size_t step = 0; step < maker->steps.count; step++)
        if (maker->numbers[step].bytes)
            return true;
    run_part any = {.range = ALL_TIME, .with_times = true};
    table rows = {};
    const bool done = batches_after(job->source.db, job->source.whole, "", 1, &any.batches) &&
                      merge_part(job->ctx, &job->source, &any, &rows, &(bool){}) &&
                      series_evaluate(maker, &rows, 0, 1);
    table_free(job->ctx, &rows);
    batch_list_free(job->ctx, &any.batches);
    return done;
}

bool run_series_evaluate(series_maker *maker, series_setup setup)
{
    context *ctx = maker->ctx;
    series_job job = {ctx, maker, setup, *setup.source, .lock = PTHREAD_MUTEX_INITIALIZER};
    digest_source(&job.setup.inputs, &job.source, maker->chosen);
    const time_steps *steps = &maker->steps;
    batch_list batches = {};
    bool done = batches_in_range(job.source.db, job.source.whole,
                                 steps_range(steps, 0, steps->count), &batches) &&
                stretches_plan(ctx, steps, &batches,
                               most_scores_at_once(&job) / scores_in_row(&job), &job.stretches) &&
                may_be_within_limit(&job) &&
                (job.small = context_allocate(ctx, job.stretches.count, sizeof *job.small));
    for (size_t i = 0; done && i < job.stretches.count; i++)
        done = take_stretch(&job, &job.stretches.items[i]);
    done = done && finish_small(&job) && declare_if_empty(&job);
    context_free(ctx, job.small);
    stretch_list_free(ctx, &job.stretches);
    batch_list_free(ctx, &batches);
    pthread_mutex_destroy(&job.lock);
    return done;
}
