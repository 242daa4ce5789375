/* Joins the stages, the column builder and the table. */
#include "api/input/reader.h"

#include "api/input/arrow/file.h"
#include "api/input/columns/assemble.h"
#include "api/input/content.h"
#include "api/input/memory/columns.h"

#include <stdcountof.h>
#include <strings.h>

struct reader {
    builder columns;
    stage *first;
};

/* The compression itself is known by its first bytes. */
static bool check_encoding(context *ctx, const char *encoding)
{
    static const char *const known[] = {"", "identity", "gzip", "x-gzip", "zstd"};
    for (size_t i = 0; i < countof(known); i++)
        if (!encoding || strcasecmp(encoding, known[i]) == 0)
            return true;
    return problem_set(&ctx->problem, PROBLEM_UNSUPPORTED_FORMAT,
                       "Content-Encoding \"%.40s\" is not supported. Use gzip, zstd or none.",
                       encoding);
}

static read_settings settings_of(context *ctx, options *chosen, const body_hints *hints)
{
    return (read_settings){.ctx = ctx,
                           .chosen = chosen,
                           .comparing = hints->comparing,
                           .storing = hints->storing,
                           .joining = hints->joining,
                           .body_length = hints->length};
}

reader *reader_open(context *ctx, options *chosen, const body_hints *hints)
{
    if (!check_encoding(ctx, hints->content_encoding))
        return nullptr;
    reader *input = context_allocate(ctx, 1, sizeof *input);
    if (!input)
        return nullptr;
    *input = (reader){.columns.in = settings_of(ctx, chosen, hints)};
    const char *header = hints->content_type ? hints->content_type : "";
    media_type type = media_type_parse((span){header, strlen(header)});
    if (builder_start(&input->columns) && (input->first = content_open(&input->columns, &type, 0)))
        return input;
    reader_close(input);
    return nullptr;
}

bool reader_feed(reader *input, const char *bytes, size_t length)
{
    return length == 0 || input->first->feed(input->first, bytes, length) ||
           problem_state_place(&input->columns.in.ctx->problem);
}

bool reader_finish(reader *input, table *batch)
{
    *batch = (table){};
    bool ended = input->first->finish(input->first);
    stage_close(input->first);
    input->first = nullptr;
    return (ended && assemble_table(&input->columns, batch)) ||
           problem_state_place(&input->columns.in.ctx->problem);
}

bool read_memory(context *ctx, options *chosen, const body_hints *hints, const memory_table *input,
                 table *batch)
{
    [[gnu::cleanup(builder_free)]] builder columns = {.in = settings_of(ctx, chosen, hints)};
    return (builder_start(&columns) && memory_read_columns(&columns, input) &&
            assemble_table(&columns, batch)) ||
           problem_state_place(&ctx->problem);
}

bool find_used_columns(context *ctx, options *chosen, const body_hints *hints,
                       const memory_table *input, bool *used)
{
    [[gnu::cleanup(builder_free)]] builder columns = {.in = settings_of(ctx, chosen, hints)};
    bool done = builder_start(&columns) && memory_add_columns(&columns, input);
    for (size_t i = 0; done && i < input->count; i++)
        used[i] = columns.all.items[i]->role != ROLE_IGNORED;
    return done;
}

void reader_close(reader *input)
{
    if (!input)
        return;
    stage_close(input->first);
    builder_free(&input->columns);
    context_free(input->columns.in.ctx, input);
}

bool read_arrow_file(context *ctx, options *chosen, const body_hints *hints, span bytes,
                     const char *path, table *batch)
{
    [[gnu::cleanup(builder_free)]] builder columns = {.in = settings_of(ctx, chosen, hints)};
    return (builder_start(&columns) && arrow_read_file(&columns, bytes, path) &&
            assemble_table(&columns, batch)) ||
           problem_state_place(&ctx->problem);
}
