/* A window is cut into slices where records seem to start, and all slices are matched at once,
 * straight into the columns, while the next window arrives. The window is then read in order. Where
 * that reading arrives exactly at a slice's start, the guess was right and the slice's rows are
 * adopted; all else is read the ordinary way. So the result never depends on a guess, or on the
 * number of threads. */
#include "api/input/fast_path/records.h"

#include "api/input/columns/ids.h"

#include <math.h>

static constexpr size_t LEAST_SLICES = 3;

static void match_slice(void *argument, size_t index)
{
    lookahead *ahead = argument;
    pattern_match(ahead->layout, &ahead->slices[index].part, ahead->end);
}

static bool fills_body(const records *sequence)
{
    return !sequence->closer || sequence->layout.member_count;
}

/* Where the sequence probably ends: cutting slices beyond it would be wasted work. */
static const char *likely_end(const records *sequence, const window *text)
{
    span boundary = sequence->layout.boundary;
    bool long_already = sequence->rows > text->size / 4; /* one wasted window will not matter */
    if (fills_body(sequence) || long_already ||
        memchr(boundary.at, sequence->closer, boundary.length))
        return text->end;
    const char *closer = memchr(text->at, sequence->closer, (size_t)(text->end - text->at));
    return closer ? closer : text->end;
}

static const char *next_record(const pattern *layout, const char *from, const char *stop)
{
    const char *found = from < stop ? memmem(from, (size_t)(stop - from), layout->boundary.at,
                                             layout->boundary.length)
                                    : nullptr;
    return found ? found + layout->boundary.length - layout->lead.text.length : stop;
}

static bool list_targets(context *ctx, lookahead *ahead)
{
    const pattern *layout = ahead->layout;
    column **targets = context_resize(ctx, ahead->targets, layout->step_count, sizeof(column *));
    if (!targets)
        return false;
    ahead->targets = targets;
    ahead->target_count = 0;
    for (size_t i = 0; i < layout->step_count; i++)
        if (layout->steps[i].target && layout->steps[i].offset == 0)
            targets[ahead->target_count++] = layout->steps[i].target;
    return true;
}

/* The rest of the body is taken to be like its `bytes` so far. */
static void expect_rows(const lookahead *ahead, size_t rows, uint64_t bytes)
{
    for (size_t i = 0; i < ahead->target_count; i++) {
        column *target = ahead->targets[i];
        const double expected = (double)target->in->body_length / (double)bytes * (double)rows;
        target->expected_rows =
            (size_t)fmin(expected, (double)target->in->ctx->limits->most[LIMIT_scores]);
    }
}

static progress match_ahead(records *sequence, const window *text, lookahead *ahead)
{
    size_t slice_size = text->size / MOST_SLICES + 1, row = sequence->rows, room;
    const char *at = text->at, *last = likely_end(sequence, text);
    if ((size_t)(last - at) < LEAST_SLICES * slice_size) {
        ahead->earliest = last + 1;
        return READ_ON;
    }
    ahead->earliest = text->end + 1;

    while (at < last && ahead->count < MOST_SLICES) {
        const char *stop = (size_t)(last - at) > slice_size
                               ? next_record(ahead->layout, at + slice_size, last)
                               : last;
        size_t most = pattern_most_records(ahead->layout, at, stop);
        ahead->slices[ahead->count++] = (slice){at, row, {at, stop, row, row + most}};
        at = stop;
        row += most;
    }
    if (!list_targets(sequence->ctx, ahead))
        return READ_FAILED;
    if (fills_body(sequence))
        expect_rows(ahead, row, text->bytes_before + (uint64_t)(last - text->begin));
    if (!pattern_reserve(&sequence->layout, row, &room))
        return READ_FAILED;
    context_begin_tasks(sequence->ctx, ahead->count, match_slice, ahead);
    return READ_LATER;
}

static bool adopt(records *sequence, window *text, const lookahead *ahead, const slice *done)
{
    size_t rows = done->part.row - done->first_row;
    for (size_t i = 0; rows && i < ahead->target_count; i++) {
        column *target = ahead->targets[i];
        size_t row_size = target->width * target->cell_size;
        char *cells = target->cells;
        if (done->first_row != sequence->rows)
            memmove(cells + sequence->rows * row_size, cells + done->first_row * row_size,
                    rows * row_size);
        if (!column_claim(target, sequence->rows, sequence->rows + rows) ||
            !column_keep_ids(target, sequence->rows, ahead->end))
            return false;
    }
    sequence->rows += rows;
    text->at = done->part.at;
    return true;
}

/* Adopts the slices that the reading has reached, and forgets those it has passed or whose rows
 * it is about to overwrite. */
static bool catch_up(records *sequence, window *text, lookahead *ahead)
{
    for (; ahead->next < ahead->count; ahead->next++) {
        const slice *next = &ahead->slices[ahead->next];
        if (text->at < next->start && sequence->rows < next->first_row)
            break;
        if (text->at == next->start && sequence->rows <= next->first_row &&
            !adopt(sequence, text, ahead, next))
            return false;
    }
    return true;
}

/* Takes the rows up to `rows`, which the layout has just filled from the text up to `at`. */
static bool take_rows(records *sequence, window *text, size_t rows, const char *at)
{
    const pattern *layout = &sequence->layout;
    for (size_t i = 0; rows > sequence->rows && i < layout->step_count; i++) {
        const step *current = &layout->steps[i];
        if (current->target && current->offset == 0 &&
            !(column_claim(current->target, sequence->rows, rows) &&
              column_keep_ids(current->target, sequence->rows, text->end)))
            return false;
    }
    sequence->rows = rows;
    text->at = at;
    return true;
}

/* Matches on this thread, as far as the next slice. */
static bool match_here(records *sequence, window *text, const lookahead *ahead)
{
    pattern *layout = &sequence->layout;
    text_range part = {text->at, ahead->earliest, sequence->rows, SIZE_MAX};
    if (ahead->next < ahead->count) {
        part.stop = ahead->slices[ahead->next].start;
        part.row_limit = ahead->slices[ahead->next].first_row;
    }
    for (size_t most = part.row_limit, room = part.row; part.row == room && room < most;) {
        if (!pattern_reserve(layout, part.row + 1, &room))
            return false;
        part.row_limit = room < most ? room : most;
        pattern_match(layout, &part, text->end);
    }
    return take_rows(sequence, text, part.row, part.at);
}

/* READ_MORE unless a new label is all that keeps the next record from matching. */
static progress match_new_label(records *sequence, window *text)
{
    pattern *layout = &sequence->layout;
    size_t room;
    new_label found;
    if (!layout->usable || !layout->spells_labels)
        return READ_MORE;
    if (!pattern_reserve(layout, sequence->rows + 1, &room))
        return READ_FAILED;
    const char *next = pattern_match_around(layout, text->at, text->end, sequence->rows, &found);
    progress state =
        next ? sequence->read_label(sequence->reader, found.place, found.spelling) : READ_MORE;
    if (state == READ_FAILED && text->line_end)
        return window_locate(text, text->at, &sequence->ctx->problem);
    return state == READ_ON ? progress_if(take_rows(sequence, text, sequence->rows + 1, next))
                            : state;
}

static progress read_window(records *sequence, window *text, lookahead *ahead)
{
    for (;;) {
        if (sequence->layout.usable) {
            progress begun =
                text->at >= ahead->earliest ? match_ahead(sequence, text, ahead) : READ_ON;
            if (begun != READ_ON)
                return begun;
            if (!catch_up(sequence, text, ahead) || !match_here(sequence, text, ahead))
                return READ_FAILED;
        }
        if (!catch_up(sequence, text, ahead))
            return READ_FAILED;
        progress state = match_new_label(sequence, text);
        if (state == READ_MORE)
            state = sequence->read_one(sequence->reader, text);
        if (state != READ_ON)
            return state;
    }
}

static void start_lookahead(records *sequence, const window *text)
{
    lookahead *ahead = &sequence->ahead;
    ahead->layout = &sequence->layout;
    ahead->end = text->end;
    ahead->count = ahead->next = 0;
    /* A new label stops a slice, and most labels show in the first rows. */
    size_t warm_up = sequence->rows ? 0 : text->size / 256;
    bool pays = sequence->ctx->runtime.parallel_for && (size_t)(text->end - text->at) > warm_up;
    ahead->earliest = pays ? text->at + warm_up : text->end + 1;
}

progress records_read(records *sequence, window *text)
{
    lookahead *ahead = &sequence->ahead;
    if (ahead->in_progress)
        context_finish_tasks(sequence->ctx);
    else
        start_lookahead(sequence, text);
    progress state = read_window(sequence, text, ahead);
    ahead->in_progress = state == READ_LATER;
    if (state == READ_FAILED || state == READ_LATER)
        return state;
    /* Rows that fill no column count too. */
    return context_allows(sequence->ctx, LIMIT_scores, sequence->rows) ? state : READ_FAILED;
}

void records_forget_layout(records *sequence)
{
    sequence->layout.usable = false;
    sequence->ahead.next = sequence->ahead.count;
}

void records_free(records *sequence)
{
    context_free(sequence->ctx, sequence->ahead.targets);
    pattern_free(sequence->ctx, &sequence->layout);
}
