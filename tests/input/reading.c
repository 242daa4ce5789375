/* A runtime that counts and fails allocations, and a table as one line. */
#include "tests/input/reading.h"

#include "api/input/columns/assemble.h"
#include "api/input/reader.h"
#include "api/number.h"

#include <inttypes.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct ledger {
    reading *how;
    size_t live_bytes;
} ledger;

static void *reallocate(void *argument, void *block, size_t size)
{
    ledger *books = argument;
    if (size && ++books->how->allocations == books->how->failing_allocation)
        return nullptr;
    books->live_bytes -= malloc_usable_size(block);
    if (!size) {
        free(block);
        return nullptr;
    }
    block = realloc(block, size);
    if (!block)
        abort();
    books->live_bytes += malloc_usable_size(block);
    if (books->live_bytes > books->how->peak_bytes)
        books->how->peak_bytes = books->live_bytes;
    return block;
}

typedef struct batch_of_tasks {
    void (*task)(void *, size_t);
    void *argument;
    atomic_long left;
    bool helped;
    pthread_t helper;
} batch_of_tasks;

static void *work(void *argument)
{
    batch_of_tasks *tasks = argument;
    for (long index; (index = --tasks->left) >= 0;)
        tasks->task(tasks->argument, (size_t)index);
    return nullptr;
}

/* With no second thread, the tasks run as late as they may. */
static void *begin_tasks(void *books, size_t count, context_task *task, void *argument)
{
    reading *how = ((ledger *)books)->how;
    batch_of_tasks *tasks = malloc(sizeof *tasks);
    if (!tasks)
        abort();
    *tasks = (batch_of_tasks){task, argument, .left = (long)count};
    tasks->helped = how->threads > 1 && pthread_create(&tasks->helper, nullptr, work, tasks) == 0;
    how->parallel_calls++;
    return tasks;
}

static void finish_tasks(void *books, void *argument)
{
    (void)books;
    batch_of_tasks *tasks = argument;
    work(tasks);
    if (tasks->helped)
        pthread_join(tasks->helper, nullptr);
    free(tasks);
}

static void parallel_for(void *books, size_t count, context_task *task, void *argument)
{
    finish_tasks(books, begin_tasks(books, count, task, argument));
}

static void print_number(FILE *out, double value)
{
    char text[NUMBER_MAX_LENGTH];
    fwrite(text, 1, (size_t)(number_format(text, value) - text), out);
}

static void print_gap(FILE *out, const char *name, size_t cell, size_t width)
{
    if (cell == 0)
        fprintf(out, "%s%s=", ftell(out) ? " " : "", name);
    else
        fputc(cell % width ? '|' : ',', out);
}

static void print_label(FILE *out, const label *value, const reading *how)
{
    if (how->round_labels && value->kind == LABEL_NUMBER)
        print_number(out, value->number);
    else
        fputs(value->text, out);
}

static void print_column(FILE *out, const table *batch, role which, const reading *how)
{
    const table_column *values = &batch->columns[which];
    for (size_t i = 0; i < batch->rows * values->width; i++) {
        print_gap(out, roles[which].name, i, values->width);
        if (role_has_levels(which))
            print_label(out, &values->levels.items[cell_level(values, i)], how);
        else
            print_number(out, cell_number(values, i));
    }
}

static void print_numbers(FILE *out, const char *name, const double *values, size_t count,
                          size_t width)
{
    for (size_t i = 0; values && i < count; i++) {
        print_gap(out, name, i, width);
        print_number(out, values[i]);
    }
}

static void print_names(FILE *out, const char *name, const name_list *names)
{
    for (size_t i = 0; i < names->count; i++) {
        print_gap(out, name, i, 1);
        fputs(names->items[i], out);
    }
}

static void print_table(FILE *out, const table *batch, const options *chosen, const reading *how)
{
    for (role which = 0; which < ROLE_COUNT; which++)
        print_column(out, batch, which, how);
    if (batch->scores.named && batch->scores.width > 1)
        print_names(out, "named", &batch->scores.sources);
    if (batch->rows_dropped)
        fprintf(out, " dropped=%zu", batch->rows_dropped);
    print_names(out, "ignored", &batch->ignored);
    if (options_has(chosen, OPTION_COST_RATIO))
        print_numbers(out, "cost_ratio", &chosen->metrics.cost_ratio, 1, 1);
    if (options_has(chosen, OPTION_SEED))
        fprintf(out, " seed=%" PRIu64, chosen->metrics.seed);
}

static void print_problem(FILE *out, const problem *failure)
{
    fprintf(out, "!%s", problem_code(failure->kind));
    if (*failure->column)
        fprintf(out, " column=%s", failure->column);
    if (failure->row >= 0)
        fprintf(out, " row=%" PRId64, failure->row);
}

static bool set_query(context *ctx, options *chosen, const char *query)
{
    char *copy = strdup(query ? query : ""), *rest = copy;
    bool done = true;
    for (char *value; done && (value = strsep(&rest, "&")) && *value;) {
        const char *name = strsep(&value, "=");
        done = options_set_text(ctx, chosen, name, value);
    }
    free(copy);
    return done;
}

/* Each piece is a block of its own, so that a sanitizer sees any read beyond it. */
static bool feed_pieces(span body, const reading *how, reader *input, stage *text)
{
    bool done = true;
    for (size_t at = 0, length; done && at < body.length; at += length) {
        length = at == 0 && how->first_piece ? how->first_piece : how->piece;
        length = length && length < body.length - at ? length : body.length - at;
        char *piece = memcpy(malloc(length), body.at + at, length);
        done = text ? text->feed(text, piece, length) : reader_feed(input, piece, length);
        free(piece);
    }
    return done;
}

static bool read_whole(context *ctx, options *chosen, span body, const reading *how, table *batch)
{
    body_hints hints = {
        .content_type = how->type, .content_encoding = how->encoding, .comparing = how->comparing};
    reader *input = reader_open(ctx, chosen, &hints);
    bool done = input && feed_pieces(body, how, input, nullptr) && reader_finish(input, batch);
    reader_close(input);
    return done;
}

static bool read_text(context *ctx, options *chosen, span body, const reading *how, table *batch)
{
    builder columns = {.in = {.ctx = ctx, .chosen = chosen, .comparing = how->comparing}};
    stage *text = builder_start(&columns) ? text_open(&columns, how->format, how->window) : nullptr;
    bool done = text && feed_pieces(body, how, nullptr, text) && text->finish(text) &&
                assemble_table(&columns, batch);
    stage_close(text);
    builder_free(&columns);
    return done;
}

char *read_body(span body, reading *how)
{
    limits defaults = limits_default();
    ledger books = {how, 0};
    context ctx = {.limits = how->limits ? how->limits : &defaults,
                   .runtime = {.context = &books,
                               .reallocate = reallocate,
                               .parallel_for = how->threads ? parallel_for : nullptr},
                   .background = &(const background){begin_tasks, finish_tasks}};
    options chosen = options_default();
    table batch = {};
    how->allocations = how->peak_bytes = how->parallel_calls = 0;

    char *description;
    size_t length;
    FILE *out = open_memstream(&description, &length);
    if (set_query(&ctx, &chosen, how->query) &&
        (how->window ? read_text : read_whole)(&ctx, &chosen, body, how, &batch))
        print_table(out, &batch, &chosen, how);
    else
        print_problem(out, &ctx.problem);
    fclose(out);

    how->problem = ctx.problem;
    table_free(&ctx, &batch);
    options_free(&ctx, &chosen);
    if (books.live_bytes)
        abort();
    return description;
}
