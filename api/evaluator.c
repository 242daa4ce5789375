/* Joins the options, the reader, the evaluation and the writers. */
#include "api/evaluator.h"

#include "api/evaluation.h"
#include "api/input/reader.h"
#include "api/output/writer.h"
#include "api/report/selection.h"

struct evaluator {
    context *ctx;
    bool comparing;
    options chosen;
    reader *input; /* while a body is being read */
    table batch;
    size_t batches;
    evaluation result;
};

evaluator *evaluator_open(context *ctx, evaluator_setup setup)
{
    evaluator *self = context_allocate(ctx, 1, sizeof *self);
    if (self) {
        *self = (evaluator){.ctx = ctx, .comparing = setup.comparing, .chosen = options_default()};
        self->chosen.dialect = setup.dialect;
    }
    return self;
}

void evaluator_close(evaluator *self)
{
    if (!self)
        return;
    reader_close(self->input);
    evaluation_free(self->ctx, &self->result);
    table_free(self->ctx, &self->batch);
    options_free(self->ctx, &self->chosen);
    context_free(self->ctx, self);
}

bool evaluator_set(evaluator *self, const char *name, const char *value)
{
    return options_set_text(self->ctx, &self->chosen, name, value);
}

options *evaluator_options(evaluator *self)
{
    return &self->chosen;
}

bool evaluator_begin_body(evaluator *self, const char *content_type, const char *content_encoding)
{
    body_hints hints = {.content_type = content_type,
                        .content_encoding = content_encoding,
                        .comparing = self->comparing};
    if (!selection_check(self->ctx, &self->chosen, self->comparing))
        return false;
    self->input = reader_open(self->ctx, &self->chosen, &hints);
    return self->input;
}

bool evaluator_feed(evaluator *self, const char *bytes, size_t length)
{
    return reader_feed(self->input, bytes, length);
}

bool evaluator_end_body(evaluator *self)
{
    bool ended = !self->input || reader_finish(self->input, &self->batch);
    reader_close(self->input);
    self->input = nullptr;
    return ended;
}

bool evaluator_read_arrow(evaluator *self, struct ArrowArrayStream *stream)
{
    body_hints hints = {.comparing = self->comparing};
    bool done = selection_check(self->ctx, &self->chosen, self->comparing) &&
                read_arrow_stream(self->ctx, &self->chosen, &hints, stream, &self->batch);
    stream->release(stream);
    return done;
}

table *evaluator_table(evaluator *self)
{
    return &self->batch;
}

void evaluator_count_batches(evaluator *self, size_t batches)
{
    self->batches = batches;
}

bool evaluator_finish(evaluator *self)
{
    if (!evaluator_end_body(self) || !(self->comparing ? evaluation_compare : evaluation_run)(
                                         self->ctx, &self->batch, &self->chosen, &self->result))
        return false;
    self->result.batches = self->batches;
    return true;
}

const evaluation *evaluator_result(const evaluator *self)
{
    return &self->result;
}

bool evaluator_write(evaluator *self, document *out)
{
    return write_evaluation(out, &self->result);
}

const char *evaluator_media_type(const evaluator *self)
{
    return format_media_type(self->chosen.format);
}

bool evaluator_write_as(evaluator *self, output_format format, plot_kind plot, document *out)
{
    options asked = self->chosen;
    self->chosen.format = format;
    self->chosen.plot = plot;
    bool written = evaluator_write(self, out);
    self->chosen = asked;
    return written;
}
