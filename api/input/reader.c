/* Joins the stages, the column builder and the table. */
#include "api/input/reader.h"

#include "api/input/assemble.h"
#include "api/input/stage.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

struct reader {
    builder columns;
    stage *first;
};

/* Gzip itself is known by its first bytes. */
static bool check_encoding(context *ctx, const char *encoding)
{
    static const char *const known[] = {"", "identity", "gzip", "x-gzip"};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (!encoding || strcasecmp(encoding, known[i]) == 0)
            return true;
    return problem_set(&ctx->problem, PROBLEM_UNSUPPORTED_FORMAT,
                       "Content-Encoding \"%.40s\" is not supported. Use gzip, or none.", encoding);
}

/* Starts the detail with the problem's place, for those who read nothing else. Returns false. */
static bool state_place(const reader *input)
{
    problem *failure = &input->columns.in.ctx->problem;
    char place[64];
    int length = 0;
    if (failure->line >= 0)
        length = snprintf(place, sizeof place, "Line %" PRId64 ": ", failure->line);
    else if (failure->row >= 0)
        length = snprintf(place, sizeof place, "Row %" PRId64 ", counting from 0: ", failure->row);
    memmove(failure->detail + length, failure->detail, sizeof failure->detail - (size_t)length);
    memcpy(failure->detail, place, (size_t)length);
    failure->detail[sizeof failure->detail - 1] = '\0';
    return false;
}

reader *reader_open(context *ctx, options *chosen, const body_hints *hints)
{
    if (!check_encoding(ctx, hints->content_encoding))
        return NULL;
    reader *input = context_allocate(ctx, 1, sizeof *input);
    if (!input)
        return NULL;
    *input = (reader){.columns.in = {.ctx = ctx, .chosen = chosen, .comparing = hints->comparing}};
    const char *header = hints->content_type ? hints->content_type : "";
    media_type type = media_type_parse((span){header, strlen(header)});
    if (builder_start(&input->columns) && (input->first = content_open(&input->columns, &type, 0)))
        return input;
    reader_close(input);
    return NULL;
}

bool reader_feed(reader *input, const char *bytes, size_t length)
{
    return length == 0 || input->first->feed(input->first, bytes, length) || state_place(input);
}

bool reader_finish(reader *input, table *batch)
{
    *batch = (table){0};
    bool ended = input->first->finish(input->first);
    stage_close(input->first);
    input->first = NULL;
    return (ended && assemble_table(&input->columns, batch)) || state_place(input);
}

void reader_close(reader *input)
{
    if (!input)
        return;
    stage_close(input->first);
    builder_free(&input->columns);
    context_free(input->columns.in.ctx, input);
}
