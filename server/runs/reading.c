#include "server/runs/reading.h"

#include "api/evaluation/time_filter.h"
#include "server/runs/option_scope.h"

static bool asks_for_series(const run_reading *self)
{
    return options_has(evaluator_options(self->job), OPTION_STEP);
}

/* With the range cut down to its batches, `from=now-7d` keeps its ETag until one leaves it. */
static bool find_part(connection *db, run_reading *self)
{
    run_part *part = &self->part;
    if (!batches_in_range(db, &self->whole, part->range, &part->batches))
        return false;
    time_range held = {END_OF_TIME, START_OF_TIME};
    for (size_t i = 0; i < part->batches.count; i++) {
        const time_range times = part->batches.items[i].times;
        held.from = times.from < held.from ? times.from : held.from;
        held.to = times.to > held.to ? times.to : held.to;
    }
    part->range.from = held.from > part->range.from ? held.from : part->range.from;
    part->range.to = held.to < part->range.to ? held.to : part->range.to;
    return true;
}

static bool blame_reference(context *ctx)
{
    return problem_add(&ctx->problem, " This concerns the `reference`.");
}

static bool open_reference(connection *db, run_reading *self)
{
    context *ctx = db->ctx;
    const name_list *names = &evaluator_options(self->job)->reference;
    if (names->count == 0)
        return true;
    evaluator *job = evaluator_open_reference(self->job);
    run_reading *earlier = self->reference =
        job ? context_zeroed(ctx, 1, sizeof *earlier) : nullptr;
    if (!earlier)
        return false;
    *earlier = (run_reading){job, .whole.name = names->items[0]};
    if (!run_reading_open(db, earlier))
        return blame_reference(ctx);
    if (!earlier->whole.id)
        return problem_set(&ctx->problem, PROBLEM_NOT_FOUND,
                           "`reference` names \"%.200s\", but there is no such run.",
                           names->items[0]);
    const digest theirs = run_reading_digest(earlier);
    digest_add(&self->inputs, theirs.bytes, sizeof theirs.bytes);
    return true;
}

bool run_reading_open(connection *db, run_reading *self)
{
    options *chosen = evaluator_options(self->job);
    if (!run_find(db, &self->whole))
        return false;
    if (!self->whole.id)
        return true;
    self->source = (run_source){db, .whole = &self->whole};
    self->part.range = chosen_range(chosen);
    digest_add(&self->inputs, &chosen->dialect, sizeof chosen->dialect);
    digest_text(&self->inputs, self->whole.options);
    return open_reference(db, self) &&
           run_options_apply(db->ctx, self->whole.options, chosen, PROBLEM_INVALID_OPTION) &&
           (!asks_for_times(chosen) || asks_for_series(self) || find_part(db, self));
}

digest run_reading_digest(const run_reading *self)
{
    digest all = self->inputs;
    digest_text(&all, self->whole.revision);
    digest_add(&all, &self->part.range, sizeof self->part.range);
    return all;
}

static bool load_series(run_reading *self)
{
    time_range extent;
    if (!batches_extent(self->source.db, &self->whole, &extent))
        return false;
    series_maker *maker = evaluator_begin_series(self->job, extent);
    return maker && run_source_survey(&self->source, evaluator_options(self->job)) &&
           run_series_evaluate(
               maker, (series_setup){&self->source, self->resources, self->cache, self->inputs});
}

static bool load_part(run_reading *self)
{
    connection *db = self->source.db;
    options *chosen = evaluator_options(self->job);
    table *rows = evaluator_table(self->job);
    /* Rows that a report names by number must be counted before any is left out. */
    const bool numbered = evaluator_needs_ids(self->job);
    const run_part whole_batches = {self->part.batches, ALL_TIME, true, true};
    if (!run_source_survey(&self->source, chosen) ||
        !merge_part(db->ctx, &self->source, numbered ? &whole_batches : &self->part, rows,
                    &chosen->drop_missing))
        return false;
    if (!numbered) /* the range has been applied */
        chosen->given[OPTION_FROM] = chosen->given[OPTION_TO] = false;
    evaluator_count_batches(self->job, self->part.batches.count);
    time_range extent;
    return rows->rows > 0 ||
           (batches_extent(db, &self->whole, &extent) && refuse_empty_range(db->ctx, extent));
}

static bool load_whole(run_reading *self)
{
    evaluator_count_batches(self->job, self->whole.batches);
    return merge_run(self->source.db, &self->whole, evaluator_needs_ids(self->job),
                     evaluator_table(self->job), &evaluator_options(self->job)->drop_missing);
}

bool run_reading_load(run_reading *self)
{
    if (self->whole.batches == 0)
        return problem_set(&self->source.db->ctx->problem, PROBLEM_NO_ROWS,
                           "All batches of run \"%s\" have been deleted, or have expired.",
                           self->whole.name);
    if (self->reference &&
        !(run_reading_load(self->reference) && evaluator_finish_reference(self->job)))
        return blame_reference(self->source.db->ctx);
    if (asks_for_series(self))
        return load_series(self);
    return asks_for_times(evaluator_options(self->job)) ? load_part(self) : load_whole(self);
}

void run_reading_free(context *ctx, run_reading *self)
{
    if (self->reference)
        run_reading_free(ctx, self->reference);
    context_free(ctx, self->reference);
    batch_list_free(ctx, &self->part.batches);
    run_source_free(ctx, &self->source);
    run_free(ctx, &self->whole);
}
