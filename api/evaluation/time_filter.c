#include "api/evaluation/time_filter.h"

#include "api/table/time_marks.h"

#define REFUSE(...) problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, __VA_ARGS__)

bool asks_for_times(const options *chosen)
{
    return asks_for_range(chosen) || options_has(chosen, OPTION_STEP);
}

bool check_time_options(context *ctx, const options *chosen, bool comparing)
{
    const time_range range = chosen_range(chosen);
    const bool plotted = options_has(chosen, OPTION_PLOT);
    if (range.from >= range.to)
        return REFUSE("`from` must lie before `to`, but they are %s and %s.",
                      instant_format(range.from).text, instant_format(range.to).text);
    if (options_has(chosen, OPTION_TIME))
        return REFUSE("`time` is the time of a stored batch. To choose the column of each row's "
                      "time, set `times`.");
    if (options_has(chosen, OPTION_KEEP))
        return REFUSE("`keep` says when the batches of a stored run expire. Give it with a batch.");
    if (!options_has(chosen, OPTION_STEP)) {
        return !options_has(chosen, OPTION_WINDOW) ||
               REFUSE("`window` needs a step, such as `step=1d`. For one report on the last days, "
                      "use `from=now-7d`.");
    }
    if (options_has(chosen, OPTION_REQUIRE))
        return REFUSE(
            "`require` judges one report. In place of `step`, use a range such as `from=now-1d`.");
    if (options_has(chosen, OPTION_WORST))
        return REFUSE("`worst` lists the rows of one report. In place of `step`, use a range such "
                      "as `from=now-1d`.");
    if (comparing)
        return REFUSE("A comparison has no series. Leave `step` out, or evaluate each model.");
    if (chosen->format == FORMAT_PROMETHEUS)
        return REFUSE("Prometheus makes its own series from single reports. In place of `step`, "
                      "use a range such as `from=now-1d`.");
    if (options_has(chosen, OPTION_X_SCALE))
        return REFUSE("`x_scale` does not apply to a series.");
    if (plotted && chosen->plot != PLOT_SERIES)
        return REFUSE("With `step`, the only plot is `plot=series`. For another, choose one range "
                      "with `from` and `to`.");
    return !plotted || chosen->format == FORMAT_SVG ||
           REFUSE("`plot` applies only with `format=svg`. Add that, or leave `plot` out.");
}

static bool refuse_without_times(context *ctx, const table *batch)
{
    constexpr size_t MOST_LISTED = 12;
    problem_set(&ctx->problem, PROBLEM_MISSING_COLUMN,
                "`from`, `to` and `step` need the time of each row. Call a column \"times\", or "
                "choose one with `times=NAME`.");
    const size_t listed = batch->ignored.count < MOST_LISTED ? batch->ignored.count : MOST_LISTED;
    for (size_t i = 0; i < listed; i++)
        problem_add(&ctx->problem, "%s\"%.48s\"%s", i ? ", " : " Among the unused columns are ",
                    batch->ignored.items[i], i + 1 < listed ? "" : ".");
    return false;
}

bool table_time_range(context *ctx, const table *batch, time_range *extent)
{
    if (!batch->times.width)
        return refuse_without_times(ctx, batch);
    instant first = END_OF_TIME, last = START_OF_TIME;
    for (size_t row = 0; row < batch->rows; row++) {
        const instant when = (instant)batch->times.numbers[row];
        first = when < first ? when : first;
        last = when > last ? when : last;
    }
    *extent = (time_range){first, last + 1};
    return true;
}

bool refuse_empty_range(context *ctx, time_range extent)
{
    return problem_set(&ctx->problem, PROBLEM_NO_ROWS,
                       "No row lies between `from` and `to`. The rows are from %s to %s.",
                       instant_format(extent.from).text, instant_format(extent.to - 1).text);
}

bool keep_rows_in_range(context *ctx, table *batch, const options *chosen)
{
    if (!asks_for_range(chosen))
        return true;
    if (!batch->times.width)
        return refuse_without_times(ctx, batch);
    bool *outside = context_allocate(ctx, batch->rows, sizeof *outside);
    if (!outside)
        return false;
    const size_t rows = batch->rows;
    const size_t removed = mark_rows_outside(batch, chosen_range(chosen), outside);
    if (removed > 0 && removed < rows)
        table_remove_rows(batch, outside);
    context_free(ctx, outside);
    time_range extent;
    if (removed == rows && table_time_range(ctx, batch, &extent))
        return refuse_empty_range(ctx, extent);
    return true;
}
