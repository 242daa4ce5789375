/* Gives the fields of a stream their roles, and takes its batches in turn. */
#include "api/input/arrow/stream.h"

#include "api/input/arrow/rows.h"

#include <errno.h>

static void release_schema(struct ArrowSchema *schema)
{
    if (schema->release)
        schema->release(schema);
}

static void release_array(struct ArrowArray *array)
{
    if (array->release)
        array->release(array);
}

static bool succeeded(context *ctx, struct ArrowArrayStream *stream, int error)
{
    if (error == 0)
        return true;
    if (error == ENOMEM)
        return problem_out_of_memory(&ctx->problem);
    const char *reason = stream->get_last_error(stream);
    return problem_set(&ctx->problem, PROBLEM_MALFORMED_BODY, "The Arrow stream failed: %.300s",
                       reason ? reason : "it gave no reason.");
}

static bool next_array(context *ctx, struct ArrowArrayStream *stream, struct ArrowArray *array)
{
    return context_continues(ctx) && succeeded(ctx, stream, stream->get_next(stream, array)) &&
           (!array->release || context_allows(ctx, LIMIT_scores, (uint64_t)array->length));
}

bool arrow_add_fields(builder *columns, const struct ArrowSchema *frame)
{
    if (strcmp(frame->format, "+s") != 0)
        return problem_set(&columns->in.ctx->problem, PROBLEM_UNSUPPORTED_FORMAT,
                           "The Arrow data is a single column. Send a table.");
    const size_t first = columns->all.count, count = (size_t)frame->n_children;
    for (size_t i = 0; i < count; i++) {
        const char *name = frame->children[i]->name ? frame->children[i]->name : "";
        if (!builder_add(columns, (span){name, strlen(name)}, i + 1))
            return false;
    }
    if (!builder_check_roles(columns))
        return false;
    for (size_t i = 0; i < count; i++) {
        column *target = columns->all.items[first + i];
        if (target->role != ROLE_IGNORED &&
            !arrow_prepare_column(columns, target, frame->children[i]))
            return false;
    }
    return true;
}

/* A stream of structs, as a frame's column gives one, may have rows that are null as a whole. */
static bool put_field(column *target, size_t row, const arrow_array *batch, size_t field)
{
    const arrow_array values = arrow_child(batch, field);
    const size_t length = (size_t)batch->data->length, shift = (size_t)batch->data->offset;
    for (size_t done = 0, count; done < length; done += count + 1) {
        count = arrow_valid_run(batch, (arrow_range){done, length - done});
        if (!arrow_put_rows(target, row + done, &values, (arrow_range){shift + done, count}))
            return false;
    }
    return true;
}

/* A batch has a field for each column from `first` on, or only for those that have a role. */
static bool put_batch(const column_list *all, size_t first, size_t row, const arrow_array *batch)
{
    const bool has_all = (size_t)batch->schema->n_children == all->count - first;
    for (size_t i = first, used = 0; i < all->count; i++)
        if (all->items[i]->role != ROLE_IGNORED &&
            !put_field(all->items[i], row, batch, has_all ? i - first : used++))
            return false;
    return true;
}

static bool read_batches(const builder *columns, size_t first, struct ArrowArrayStream *stream,
                         const struct ArrowSchema *frame)
{
    size_t rows = 0;
    for (;;) {
        [[gnu::cleanup(release_array)]] struct ArrowArray data = {};
        if (!next_array(columns->in.ctx, stream, &data))
            return false;
        if (!data.release)
            break;
        const arrow_array batch = arrow_array_of(frame, &data);
        if (!put_batch(&columns->all, first, rows, &batch))
            return false;
        rows += (size_t)data.length;
    }
    for (size_t i = first; i < columns->all.count; i++)
        if (!column_end(columns->all.items[i], rows))
            return false;
    return true;
}

bool arrow_read_batches(builder *columns, size_t first, struct ArrowArrayStream *stream)
{
    [[gnu::cleanup(release_schema)]] struct ArrowSchema frame = {};
    return succeeded(columns->in.ctx, stream, stream->get_schema(stream, &frame)) &&
           read_batches(columns, first, stream, &frame);
}

bool arrow_read_frame(builder *columns, struct ArrowArrayStream *stream)
{
    const size_t first = columns->all.count;
    [[gnu::cleanup(release_schema)]] struct ArrowSchema frame = {};
    return succeeded(columns->in.ctx, stream, stream->get_schema(stream, &frame)) &&
           arrow_add_fields(columns, &frame) && read_batches(columns, first, stream, &frame);
}

bool arrow_read_column(const builder *columns, column *target, struct ArrowArrayStream *stream)
{
    context *ctx = columns->in.ctx;
    [[gnu::cleanup(release_schema)]] struct ArrowSchema schema = {};
    if (!succeeded(ctx, stream, stream->get_schema(stream, &schema)) ||
        !arrow_prepare_column(columns, target, &schema))
        return false;
    for (size_t rows = 0;;) {
        [[gnu::cleanup(release_array)]] struct ArrowArray data = {};
        if (!next_array(ctx, stream, &data))
            return false;
        if (!data.release)
            return column_end(target, rows);
        const arrow_array values = arrow_array_of(&schema, &data);
        if (!arrow_put_rows(target, rows, &values, (arrow_range){0, (size_t)data.length}))
            return false;
        rows += (size_t)data.length;
    }
}
