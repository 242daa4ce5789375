/* A batch that crosses a cut is read on both sides of it. So a cut is made only where that adds at
 * most a fixed multiple to the reading, or where memory calls for one. */
#include "server/runs/stretches.h"

/* Rows that cross a cut, for each row of the batches that begin right after it. */
static constexpr double MOST_CROSSING = 2;

/* Each stretch reads a whole window, so there are about this many cuts in one, or fewer. */
static constexpr int64_t CUTS_IN_A_WINDOW = 8;

typedef struct step_load {
    instant start;
    double beginning; /* the rows of the batches that begin in the step */
    double crossing;  /* those of the batches that cross its start */
    double expected;  /* its own, if each batch's are spread evenly */
} step_load;

/* How many of the instants, which ascend and lie `stride` bytes apart, are at or before `when`. */
static size_t count_up_to(const instant *first, size_t count, size_t stride, instant when)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (*(const instant *)((const char *)first + middle * stride) <= when)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Notes where `crossing` and `expected` change. `loads` has one more item, at the steps' end. */
static void add_batch(step_load *loads, size_t steps, const stored_batch *batch)
{
    const time_range all = batch->times;
    const instant from = all.from > loads->start ? all.from : loads->start;
    const instant to = all.to < loads[steps].start ? all.to : loads[steps].start;
    if (from >= to)
        return;
    const size_t first = count_up_to(&loads->start, steps, sizeof *loads, from) - 1;
    const size_t end = count_up_to(&loads->start, steps, sizeof *loads, to - 1);
    const double rows = (double)batch->rows;
    const double each =
        rows * (double)(to - from) / (double)(all.to - all.from) / (double)(end - first);
    loads[first].beginning += rows;
    loads[first + 1].crossing += rows;
    loads[end].crossing -= rows;
    loads[first].expected += each;
    loads[end].expected -= each;
}

static step_load *weigh_steps(context *ctx, const time_steps *steps, const batch_list *batches)
{
    step_load *loads = context_zeroed(ctx, steps->count + 1, sizeof *loads);
    if (!loads)
        return nullptr;
    for (size_t step = 0; step <= steps->count; step++)
        loads[step].start = step_start(steps, step);
    for (size_t i = 0; i < batches->count; i++)
        add_batch(loads, steps->count, &batches->items[i]);
    for (size_t step = 1; step < steps->count; step++) {
        loads[step].crossing += loads[step - 1].crossing;
        loads[step].expected += loads[step - 1].expected;
    }
    return loads;
}

/* Possible cuts count from a fixed time, so they stay where they are as `from` moves on. */
static bool may_cut_before(const time_steps *steps, const step_load *step)
{
    const int64_t apart =
        (steps->window.ms + steps->window.months * 30 * DAY_MS) / CUTS_IN_A_WINDOW;
    return apart == 0 ||
           (step->start - START_OF_TIME) / apart != (step[-1].start - START_OF_TIME) / apart;
}

static void cut(const time_steps *steps, const step_load *loads, double most_rows,
                stretch_list *made)
{
    double held = 0;
    for (size_t first = 0, end = 0; first < steps->count; first = end) {
        double beginning = 0, expected = 0;
        do {
            beginning += loads[end].beginning;
            expected += loads[end].expected;
            end++;
        } while (end < steps->count && !may_cut_before(steps, &loads[end]));
        if (first == 0 || loads[first].crossing <= MOST_CROSSING * beginning ||
            held + expected > most_rows) {
            made->items[made->count++] = (stretch){.first = first};
            held = 0;
        }
        made->items[made->count - 1].count += end - first;
        held += expected;
    }
}

/* Windows of months do not always start in order, and the search for a batch's stretches needs
 * them to. Those that start too early only get rows that no step takes. */
static void find_ranges(const time_steps *steps, stretch_list *made)
{
    instant next_from = END_OF_TIME;
    for (size_t i = made->count; i-- > 0;) {
        stretch *each = &made->items[i];
        const time_range needed = steps_range(steps, each->first, each->count);
        next_from = needed.from < next_from ? needed.from : next_from;
        each->part.range = (time_range){next_from, needed.to};
        each->part.with_times = each->count > 1 || next_from != needed.from;
    }
}

/* Counts each stretch's batches, and lists them where there is room for that. */
static size_t deal_batches(const batch_list *batches, const stretch_list *made)
{
    const time_range *ranges = &made->items->part.range;
    size_t dealt = 0;
    for (size_t i = 0; i < batches->count; i++) {
        const time_range times = batches->items[i].times;
        const size_t end = count_up_to(&ranges->from, made->count, sizeof(stretch), times.to - 1);
        for (size_t at = count_up_to(&ranges->to, made->count, sizeof(stretch), times.from);
             at < end; at++, dealt++) {
            batch_list *own = &made->items[at].part.batches;
            if (own->items)
                own->items[own->count] = batches->items[i];
            own->count++;
        }
    }
    return dealt;
}

bool stretches_plan(context *ctx, const time_steps *steps, const batch_list *batches,
                    double most_rows, stretch_list *made)
{
    step_load *loads = weigh_steps(ctx, steps, batches);
    made->items = loads ? context_allocate(ctx, steps->count, sizeof *made->items) : nullptr;
    if (made->items)
        cut(steps, loads, most_rows, made);
    context_free(ctx, loads);
    if (!made->items)
        return false;
    find_ranges(steps, made);
    stored_batch *room = made->batches =
        context_allocate(ctx, deal_batches(batches, made) + 1, sizeof *room);
    if (!room)
        return false;
    for (size_t i = 0; i < made->count; i++) {
        batch_list *own = &made->items[i].part.batches;
        const size_t count = own->count;
        *own = (batch_list){.items = room};
        room += count;
    }
    deal_batches(batches, made);
    return true;
}

void stretch_list_free(context *ctx, stretch_list *list)
{
    context_free(ctx, list->items);
    context_free(ctx, list->batches);
    *list = (stretch_list){};
}
