/* A counting sort by span. It keeps the order within a span, and moves nothing where the spans are
 * in order already, as they are in a log. */
#include "api/series/timeline.h"

#include "api/input/scan/bytes.h"

#include <stdlib.h>

static int by_value(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void find_edges(const time_steps *steps, size_t first, size_t count, timeline *made)
{
    double *edges = made->edges;
    for (size_t i = 0; i < count; i++) {
        const time_range range = step_range(steps, first + i);
        edges[2 * i] = (double)range.from;
        edges[2 * i + 1] = (double)range.to;
    }
    qsort(edges, 2 * count, sizeof *edges, by_value);
    for (size_t i = 0; i < 2 * count; i++)
        if (i == 0 || edges[i] > edges[made->edge_count - 1])
            edges[made->edge_count++] = edges[i];
}

/* How many edges lie at or before the time. It has no branch for shuffled rows to mislead. */
static size_t span_of(const timeline *made, double when)
{
    const double *low = made->edges;
    for (size_t length = made->edge_count; length > 1; length -= length / 2)
        low += (size_t)(low[length / 2 - 1] <= when) * (length / 2);
    return (size_t)(low - made->edges) + (*low <= when);
}

/* False, with `starts` spoilt, if some row belongs before an earlier one's span. */
static bool find_starts_in_order(timeline *made, const double *times)
{
    const size_t rows = made->rows.rows;
    size_t row = 0;
    double low = -INFINITY;
    for (size_t part = 0; part <= made->edge_count; part++) {
        const double high = part < made->edge_count ? made->edges[part] : INFINITY;
        made->starts[part] = row;
        while (row < rows && times[row] >= low && times[row] < high)
            row++;
        low = high;
    }
    made->starts[made->edge_count + 1] = rows;
    return row == rows;
}

static void find_places(timeline *made, const double *times, uint32_t *places)
{
    const size_t rows = made->rows.rows, spans = made->edge_count + 1;
    size_t *next = made->starts + 1;
    memset(made->starts, 0, (spans + 1) * sizeof *next);
    for (size_t row = 0; row < rows; row++) {
        places[row] = (uint32_t)span_of(made, times[row]);
        next[places[row]]++;
    }
    for (size_t part = 0, start = 0; part < spans; part++) {
        const size_t length = next[part];
        next[part] = start;
        start += length;
    }
    /* This leaves each span's counter at its end, which is the start of the next. */
    for (size_t row = 0; row < rows; row++)
        places[row] = (uint32_t)next[places[row]]++;
}

typedef struct moving {
    timeline *made;
    const uint32_t *places;
} moving;

ALWAYS_INLINE void scatter(char *to, const char *from, const uint32_t *places, size_t rows,
                           size_t size)
{
    for (size_t row = 0; row < rows; row++)
        memcpy(to + places[row] * size, from + row * size, size);
}

static void move_column(void *argument, size_t which)
{
    const moving *work = argument;
    table_column *column = &work->made->rows.columns[which];
    char *to = work->made->moved[which];
    const size_t rows = work->made->rows.rows, size = column->width * column->cell_size;
    if (!to)
        return;
    if (size == sizeof(uint16_t))
        scatter(to, column->cells, work->places, rows, sizeof(uint16_t));
    else if (size == sizeof(uint32_t))
        scatter(to, column->cells, work->places, rows, sizeof(uint32_t));
    else if (size == sizeof(uint64_t))
        scatter(to, column->cells, work->places, rows, sizeof(uint64_t));
    else
        scatter(to, column->cells, work->places, rows, size);
    column->cells = to;
}

static bool put_in_order(context *ctx, timeline *made, const double *times)
{
    const table *rows = &made->rows;
    uint32_t *places = context_allocate(ctx, rows->rows, sizeof *places);
    bool done =
        places && (!rows->repeats ||
                   (made->moved_repeats = context_allocate(ctx, rows->rows, sizeof(double))));
    for (role which = 0; done && which < ROLE_COUNT; which++) {
        const table_column *column = &rows->columns[which];
        if (column->cells)
            done = (made->moved[which] =
                        context_allocate(ctx, rows->rows, column->width * column->cell_size));
    }
    if (done) {
        find_places(made, times, places);
        context_parallel_for(ctx, ROLE_COUNT, move_column, &(moving){made, places});
    }
    if (done && rows->repeats) {
        scatter((char *)made->moved_repeats, (char *)rows->repeats, places, rows->rows,
                sizeof(double));
        made->rows.repeats = made->moved_repeats;
    }
    context_free(ctx, places);
    return done;
}

bool timeline_make(context *ctx, const table *batch, const time_steps *steps, size_t first,
                   size_t count, timeline *made)
{
    *made = (timeline){.rows = *batch};
    made->rows.times = (table_column){};
    if (!batch->times.width)
        return true;
    if (!(made->edges = context_allocate(ctx, 2 * count, sizeof *made->edges)) ||
        !(made->starts = context_allocate(ctx, 2 * count + 2, sizeof *made->starts)))
        return false;
    find_edges(steps, first, count, made);
    return find_starts_in_order(made, batch->times.numbers) ||
           put_in_order(ctx, made, batch->times.numbers);
}

void timeline_free(context *ctx, timeline *made)
{
    for (role which = 0; which < ROLE_COUNT; which++)
        context_free(ctx, made->moved[which]);
    context_free(ctx, made->moved_repeats);
    context_free(ctx, made->edges);
    context_free(ctx, made->starts);
}

table timeline_rows(const timeline *made, time_range range)
{
    if (!made->edges)
        return made->rows;
    const size_t first = made->starts[span_of(made, (double)range.from)];
    return table_slice(&made->rows, first, made->starts[span_of(made, (double)range.to)] - first);
}
