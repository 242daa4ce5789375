#include "api/series/series.h"

#include "api/classes/recode.h"
#include "api/evaluation/evaluation.h"
#include "api/options/time_range.h"
#include "api/report/requests/selection.h"
#include "api/series/paths.h"
#include "api/series/timeline.h"

/* A step with this many scores gets all threads; smaller ones get one each, in waves. */
static constexpr size_t SCORES_TO_SHARE = 1 << 19;
static constexpr size_t MOST_STEPS_IN_WAVE = 64;
static constexpr double MOST_VALUES_IN_WAVE = 1 << 20; /* in the reports, which wait to be read */

bool series_begin(series_maker *self, context *ctx, const options *chosen, time_range extent)
{
    const time_range range = chosen_range(chosen);
    const instant last = (options_has(chosen, OPTION_TO) ? range.to : extent.to) - 1;
    *self = (series_maker){
        .ctx = ctx,
        .chosen = chosen,
        .steps = {.origin =
                      options_has(chosen, OPTION_FROM)
                          ? range.from
                          : instant_floor(extent.from < last ? extent.from : last, chosen->step),
                  .length = chosen->step,
                  .window = chosen->window,
                  .cutoff = range.to}};
    steps_extend_to(&self->steps, last);
    if (!context_allows(ctx, LIMIT_steps, self->steps.count))
        return problem_add(&ctx->problem, " This `step` makes %zu of them, from %s to %s.",
                           self->steps.count, instant_format(self->steps.origin).text,
                           instant_format(last).text);
    return series_check_fields(ctx, chosen) &&
           (self->numbers = context_zeroed(ctx, self->steps.count, sizeof *self->numbers));
}

/* ---- One table ------------------------------------------------------------------------------ */

typedef struct step_job {
    size_t index, rows_sent;
    cutline_data data;
    bool counts; /* some row has any weight */
    cutline_status status;
    cutline_error error;
    cutline_report *report;
} step_job;

typedef struct table_job {
    series_maker *maker;
    options of_steps; /* the request's, as for one report; it owns only its fields */
    evaluation prepared;
    timeline ordered;
    document records;
    cutline_runtime runtime; /* for each step of the wave */
    size_t wave_length;
    step_job wave[MOST_STEPS_IN_WAVE];
} table_job;

/* The headline fields depend on the task, which only preparing shows. */
static bool prepare(table_job *job, table *rows)
{
    context *ctx = job->maker->ctx;
    options *of_steps = &job->of_steps;
    of_steps->format = FORMAT_JSON;
    of_steps->metrics.max_points = 0;
    of_steps->given[OPTION_PLOT] = of_steps->given[OPTION_FROM] = of_steps->given[OPTION_TO] =
        false;
    of_steps->fields = (name_list){1, (char *[]){"rows"}};
    const bool prepared = evaluation_prepare(ctx, rows, of_steps, &job->prepared);
    of_steps->fields = (name_list){};
    if (!prepared)
        return false;
    selection_free(ctx, job->prepared.fields);
    job->prepared.fields = nullptr;
    return series_paths(ctx, job->maker->chosen, conditions_of(&job->prepared),
                        &of_steps->fields) &&
           context_allows(ctx, LIMIT_series_values,
                          job->maker->steps.count * of_steps->fields.count) &&
           selection_make(ctx, &job->prepared);
}

static table rows_of(const table_job *job, size_t step)
{
    return timeline_rows(&job->ordered, step_range(&job->maker->steps, step));
}

static size_t scores_in(const table *rows)
{
    const size_t width = rows->scores.width;
    return rows->rows * (width > rows->labels.width ? width : rows->labels.width);
}

/* All of the table's work is weighed before any of it is done. */
static bool within_limits(const table_job *job, size_t first, size_t end, double *report_values)
{
    series_maker *maker = job->maker;
    context *ctx = maker->ctx;
    for (size_t step = first; step < end; step++) {
        const table rows = rows_of(job, step);
        if (maker->numbers[step].bytes || rows.rows == 0)
            continue;
        maker->work.scores += (double)scores_in(&rows);
        if (!allows_product(ctx, LIMIT_series_scores, maker->work.scores))
            return false;
        const cutline_estimate needs = evaluation_estimate(&job->prepared, &rows);
        maker->work.resampled_scores += needs.resampled_scores;
        maker->work.report_values += *report_values = needs.report_values;
    }
    return allows_product(ctx, LIMIT_resampled_scores, maker->work.resampled_scores) &&
           allows_product(ctx, LIMIT_report_values, maker->work.report_values);
}

static void evaluate_step(void *argument, size_t index)
{
    table_job *job = argument;
    step_job *step = &job->wave[index];
    if (step->counts)
        step->status = cutline_evaluate(&step->data, &job->prepared.settings, &job->runtime,
                                        &step->report, &step->error);
}

static bool keep_numbers(table_job *job, step_job *step)
{
    series_maker *maker = job->maker;
    step->error.row = CUTLINE_NO_ROW; /* the rows have moved */
    if (!library_succeeded(maker->ctx, step->status, &step->error))
        return false;
    evaluation result = job->prepared;
    cutline_group_summary summary;
    result.reports = step->report;
    if (step->report && step->report->group_count > 0) {
        summary = cutline_summarise_groups(step->report);
        result.group_summaries = &summary;
    }
    maker->work.numbers += (double)step_numbers_write(&job->records, &result, step->rows_sent);
    if (job->records.failed ||
        !allows_product(maker->ctx, LIMIT_series_values, maker->work.numbers))
        return false;
    char *bytes = context_string(maker->ctx, job->records.text, job->records.length);
    maker->numbers[step->index] = (step_numbers){bytes ? job->records.length : 0, bytes};
    return bytes;
}

static bool finish_wave(table_job *job)
{
    context *ctx = job->maker->ctx;
    job->runtime = ctx->runtime;
    if (job->wave_length > 1) {
        job->runtime.parallel_for = nullptr;
        context_parallel_for(ctx, job->wave_length, evaluate_step, job);
    } else if (job->wave_length == 1) {
        evaluate_step(job, 0);
    }
    bool done = true;
    for (size_t i = 0; i < job->wave_length; i++) {
        done = done && keep_numbers(job, &job->wave[i]);
        cutline_report_free(job->wave[i].report);
    }
    job->wave_length = 0;
    return done && context_continues(ctx);
}

static bool any_row_counts(const table *rows)
{
    for (size_t row = 0; row < rows->rows; row++)
        if (row_is_present(rows, row))
            return true;
    return false;
}

static bool evaluate_steps(table_job *job, size_t first, size_t end)
{
    double report_values = 0;
    bool done = within_limits(job, first, end, &report_values);
    for (size_t step = first; done && step < end; step++) {
        if (job->maker->numbers[step].bytes)
            continue;
        const table rows = rows_of(job, step);
        const bool alone = scores_in(&rows) >= SCORES_TO_SHARE;
        if (alone && !finish_wave(job))
            return false;
        job->wave[job->wave_length++] = (step_job){.index = step,
                                                   .rows_sent = table_rows_sent(&rows),
                                                   .data = evaluation_data(&job->prepared, &rows),
                                                   .counts = any_row_counts(&rows)};
        if (alone || job->wave_length == MOST_STEPS_IN_WAVE ||
            (double)job->wave_length * report_values >= MOST_VALUES_IN_WAVE)
            done = finish_wave(job);
    }
    return done && finish_wave(job);
}

bool series_evaluate(series_maker *self, table *rows, size_t first, size_t count)
{
    context *ctx = self->ctx;
    table_job *job = context_zeroed(ctx, 1, sizeof *job);
    if (!job)
        return false;
    job->maker = self;
    job->of_steps = *self->chosen;
    job->records.ctx = ctx;
    const bool done = prepare(job, rows) &&
                      timeline_make(ctx, rows, &self->steps, first, count, &job->ordered) &&
                      evaluate_steps(job, first, first + count);
    timeline_free(ctx, &job->ordered);
    evaluation_free(ctx, &job->prepared);
    name_list_free(ctx, &job->of_steps.fields);
    document_free(&job->records);
    context_free(ctx, job);
    return done;
}

bool series_add_work(context *ctx, series_work *total, const series_work *more)
{
    return allows_product(ctx, LIMIT_series_scores, total->scores += more->scores) &&
           allows_product(ctx, LIMIT_resampled_scores,
                          total->resampled_scores += more->resampled_scores) &&
           allows_product(ctx, LIMIT_report_values, total->report_values += more->report_values) &&
           allows_product(ctx, LIMIT_series_values, total->numbers += more->numbers);
}

/* ---- The end -------------------------------------------------------------------------------- */

static void free_numbers(series_maker *self)
{
    for (size_t step = 0; self->numbers && step < self->steps.count; step++)
        context_free(self->ctx, self->numbers[step].bytes);
    context_free(self->ctx, self->numbers);
    self->numbers = nullptr;
}

bool series_finish(series_maker *self)
{
    const bool done = series_gather(self->ctx, &self->steps, self->numbers, &self->result);
    free_numbers(self);
    return done;
}

void series_free(series_maker *self)
{
    if (!self->ctx)
        return;
    free_numbers(self);
    gathered_series_free(self->ctx, &self->result);
}
