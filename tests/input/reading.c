/* A runtime that counts and fails allocations, and a table as one line. */
#include "tests/input/reading.h"

#include "api/base/number.h"
#include "api/evaluator.h"
#include "api/input/columns/assemble.h"
#include "api/input/memory/columns.h"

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
    void *moved = realloc(block, size);
    if (!moved)
        abort();
    books->live_bytes += malloc_usable_size(moved);
    if (books->live_bytes > books->how->peak_bytes)
        books->how->peak_bytes = books->live_bytes;
    return moved;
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

static bool set_query(evaluator *job, const char *query)
{
    char *copy = strdup(query ? query : ""), *rest = copy;
    bool done = true;
    for (char *value; done && (value = strsep(&rest, "&")) && *value;) {
        const char *name = strsep(&value, "=");
        done = evaluator_set(job, name, value);
    }
    free(copy);
    return done;
}

/* Each piece is a block of its own, so that a sanitizer sees any read beyond it. */
static bool feed_pieces(span body, const reading *how, evaluator *job, stage *text)
{
    bool done = true;
    for (size_t at = 0, length; done && at < body.length; at += length) {
        length = at == 0 && how->first_piece ? how->first_piece : how->piece;
        length = length && length < body.length - at ? length : body.length - at;
        char *piece = memcpy(malloc(length), body.at + at, length);
        done = text ? text->feed(text, piece, length) : evaluator_feed(job, piece, length);
        free(piece);
    }
    return done;
}

/* An evaluator has one size of window, so for another the text stage fills its table directly. */
static bool read_text(context *ctx, evaluator *job, span body, const reading *how)
{
    builder columns = {
        .in = {.ctx = ctx, .chosen = evaluator_options(job), .comparing = how->comparing}};
    stage *text = builder_start(&columns) ? text_open(&columns, how->format, how->window) : nullptr;
    bool done = text && feed_pieces(body, how, nullptr, text) && text->finish(text) &&
                assemble_table(&columns, evaluator_table(job));
    stage_close(text);
    builder_free(&columns);
    return done;
}

static bool read_input(context *ctx, evaluator *job, span body, struct ArrowArrayStream *stream,
                       const reading *how)
{
    if (!job || !set_query(job, how->query)) {
        if (stream)
            stream->release(stream);
        return false;
    }
    if (stream) {
        const bool read = evaluator_read_memory(job, &(memory_table){.frame = stream});
        stream->release(stream);
        return read;
    }
    if (how->window)
        return read_text(ctx, job, body, how);
    return evaluator_begin_body(job, how->type, how->encoding) &&
           feed_pieces(body, how, job, nullptr) && evaluator_end_body(job);
}

static char *describe_input(span body, struct ArrowArrayStream *stream, reading *how)
{
    limits defaults = limits_default();
    ledger books = {how, 0};
    context ctx = {.limits = how->limits ? how->limits : &defaults,
                   .runtime = {.context = &books,
                               .reallocate = reallocate,
                               .parallel_for = how->threads ? parallel_for : nullptr},
                   .background = &(const background){begin_tasks, finish_tasks}};
    how->allocations = how->peak_bytes = how->parallel_calls = 0;

    char *description;
    size_t length;
    FILE *out = open_memstream(&description, &length);
    evaluator *job = evaluator_open(&ctx, (evaluator_setup){.comparing = how->comparing});
    if (read_input(&ctx, job, body, stream, how))
        print_table(out, evaluator_table(job), evaluator_options(job), how);
    else
        print_problem(out, &ctx.problem);
    fclose(out);

    how->problem = ctx.problem;
    evaluator_close(job);
    if (books.live_bytes)
        abort();
    return description;
}

char *read_body(span body, reading *how)
{
    return describe_input(body, nullptr, how);
}

char *read_stream(struct ArrowArrayStream *stream, reading *how)
{
    return describe_input((span){}, stream, how);
}
