/* Lends the decoder a request's memory and threads, and words its faults. */
#include "api/input/arrow/file.h"

#include "api/base/byte_buffer.h"
#include "api/input/arrow/module.h"
#include "api/input/arrow/partition.h"
#include "api/input/arrow/stream.h"

#include <stdcountof.h>
#include <stdlib.h>

#define BYTES(text) {text, sizeof(text) - 1}

static const struct {
    span first, last;
    const char *name;
} formats[] = {
    [ARROW_PARQUET] = {BYTES("PAR1\x15"), BYTES("PAR1"), "Parquet file"},
    [ARROW_IPC_FILE] = {BYTES("ARROW1\0"), BYTES("ARROW1"), "Arrow file"},
    [ARROW_IPC_STREAM] = {BYTES("\xFF\xFF\xFF\xFF"), BYTES(""), "Arrow stream"},
};

/* countof(formats) if it has none. */
static size_t format_of(span head)
{
    size_t i = 0;
    while (i < countof(formats) &&
           (head.length < formats[i].first.length ||
            memcmp(head.at, formats[i].first.at, formats[i].first.length) != 0))
        i++;
    return i;
}

bool is_arrow_file(span head)
{
    return format_of(head) < countof(formats);
}

typedef struct decoding {
    arrow_file file;
    builder *columns;
    const char *path;
    size_t first_field; /* among the columns */
} decoding;

static void *reallocate(void *lent, void *block, size_t size)
{
    const cutline_runtime *runtime = &((context *)lent)->runtime;
    if (runtime->reallocate)
        return runtime->reallocate(runtime->context, block, size);
    if (size)
        return realloc(block, size);
    free(block);
    return nullptr;
}

static void parallel_for(void *lent, size_t count, context_task *task, void *argument)
{
    context_parallel_for(lent, count, task, argument);
}

static bool choose(arrow_file *file, const struct ArrowSchema *frame, uint64_t rows, bool *wanted)
{
    decoding *job = (decoding *)file;
    builder *columns = job->columns;
    if (!partition_add_columns(columns, job->path, frame))
        return false;
    job->first_field = columns->all.count;
    if (!arrow_add_fields(columns, frame) || !context_allows(columns->in.ctx, LIMIT_scores, rows))
        return false;
    bool any = false;
    for (size_t i = 0; job->first_field + i < columns->all.count; i++) {
        column *field = columns->all.items[job->first_field + i];
        field->expected_rows = rows;
        wanted[i] = field->role != ROLE_IGNORED;
        any |= wanted[i];
    }
    return any || problem_set(&columns->in.ctx->problem, PROBLEM_MISSING_COLUMN,
                              "Only the names of folders have roles. Choose a column of the file.");
}

static bool refuse_uninstalled(context *ctx, arrow_format format, const char *reason)
{
    problem_set(&ctx->problem, PROBLEM_UNSUPPORTED_FORMAT,
                "This cutline cannot read the %s, because it lacks Apache Arrow's libraries",
                formats[format].name);
    if (*reason)
        problem_add(&ctx->problem, " (%s)", reason);
    return problem_add(&ctx->problem,
                       ". Send CSV, JSON or safetensors, or add them as docs/install.md says.");
}

static bool refuse(context *ctx, const arrow_file *file)
{
    const char *name = formats[file->format].name;
    int length = (int)strcspn(file->reason, "\n");
    while (length > 0 && strchr(". ", file->reason[length - 1]))
        length--;
    switch (file->fault) {
    case ARROW_NO_FAULT: /* the problem is the reader's own */
        return false;
    case ARROW_NOT_INSTALLED:
        return refuse_uninstalled(ctx, file->format, file->reason);
    case ARROW_OUT_OF_MEMORY:
        return problem_out_of_memory(&ctx->problem);
    case ARROW_TOO_LARGE:
        return context_allows(ctx, LIMIT_body_bytes, file->most_bytes + 1);
    case ARROW_NOT_IMPLEMENTED:
        return problem_set(
            &ctx->problem, PROBLEM_UNSUPPORTED_FORMAT,
            "The %s uses what cannot be read: %.*s. Save it with the usual settings.", name, length,
            file->reason);
    default:
        return problem_set(&ctx->problem, PROBLEM_MALFORMED_BODY,
                           "The %s is damaged: %.*s. Send one whole file; with curl, by "
                           "--data-binary.",
                           name, length, file->reason);
    }
}

bool arrow_read_file(builder *columns, span bytes, const char *path)
{
    context *ctx = columns->in.ctx;
    const size_t format = format_of(bytes);
    if (format == countof(formats))
        return problem_set(&ctx->problem, PROBLEM_MALFORMED_BODY,
                           "The body does not start as Parquet or Arrow data does. Check its "
                           "Content-Type.");
    span last = formats[format].last;
    if (memcmp(bytes.at + bytes.length - last.length, last.at, last.length) != 0)
        return problem_set(&ctx->problem, PROBLEM_MALFORMED_BODY,
                           "The %s ends early. Check that its writer was closed and that all of it "
                           "was sent; with curl, by --data-binary.",
                           formats[format].name);
    if (!ctx->decode_arrow)
        return refuse_uninstalled(ctx, (arrow_format)format, "");

    decoding job = {.file = {.format = (arrow_format)format,
                             .bytes = bytes.at,
                             .length = bytes.length,
                             .most_bytes = ctx->limits->most[LIMIT_body_bytes],
                             .lent = ctx,
                             .reallocate = reallocate,
                             .parallel_for = parallel_for,
                             .choose = choose},
                    .columns = columns,
                    .path = path};
    struct ArrowArrayStream stream;
    if (!ctx->decode_arrow(&job.file, &stream))
        return refuse(ctx, &job.file);
    bool done = arrow_read_batches(columns, job.first_field, &stream) &&
                partition_fill_columns(columns, path, job.first_field,
                                       columns->all.items[job.first_field]->rows);
    stream.release(&stream);
    return done || refuse(ctx, &job.file);
}

/* ---- A body --------------------------------------------------------------------------------- */

typedef struct held_body {
    stage base;
    builder *columns;
    byte_buffer body;
} held_body;

static bool feed(stage *base, const char *bytes, size_t length)
{
    held_body *self = (held_body *)base;
    return byte_buffer_append(self->columns->in.ctx, &self->body, bytes, length);
}

static bool finish(stage *base)
{
    held_body *self = (held_body *)base;
    return arrow_read_file(self->columns, (span){self->body.bytes, self->body.length}, "");
}

static void close_body(stage *base)
{
    held_body *self = (held_body *)base;
    context_free(self->columns->in.ctx, self->body.bytes);
    context_free(self->columns->in.ctx, self);
}

stage *arrow_file_open(builder *columns)
{
    held_body *self = context_allocate(columns->in.ctx, 1, sizeof *self);
    if (!self)
        return nullptr;
    *self = (held_body){.base = {feed, finish, close_body},
                        .columns = columns,
                        .body.expected = columns->in.body_length};
    return &self->base;
}
