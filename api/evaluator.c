/* Joins the options, the reader, the evaluation and the writers. */
#include "api/evaluator.h"

#include "api/base/byte_buffer.h"
#include "api/batches/join.h"
#include "api/batches/packed.h"
#include "api/evaluation/evaluation.h"
#include "api/evaluation/reference.h"
#include "api/evaluation/time_filter.h"
#include "api/input/reader.h"
#include "api/output/writer.h"
#include "api/report/requests/gate.h"
#include "api/report/requests/selection.h"
#include "api/report/requests/tested.h"
#include "api/series/series.h"

struct evaluator {
    context *ctx;
    bool comparing, joining, storing;
    options chosen;
    uint64_t body_length;
    reader *input; /* while a body is being read */
    bool packed;   /* the body is a packed batch, which is held in place of that */
    byte_buffer held;
    table batch;
    table joined; /* the models that have been kept */
    size_t batches;
    evaluation result;
    series_maker series;
    evaluator *reference;
    options of_reference; /* borrowed from both */
};

static bool check_paths(const evaluator *self)
{
    return selection_check(self->ctx, &self->chosen, self->comparing) &&
           tested_check(self->ctx, &self->chosen, self->comparing) &&
           gate_check(self->ctx, &self->chosen, self->comparing);
}

evaluator *evaluator_open(context *ctx, evaluator_setup setup)
{
    evaluator *self = context_allocate(ctx, 1, sizeof *self);
    if (self) {
        *self = (evaluator){.ctx = ctx,
                            .comparing = setup.comparing,
                            .joining = setup.joining,
                            .chosen = options_default()};
        self->chosen.dialect = setup.dialect;
    }
    return self;
}

void evaluator_close(evaluator *self)
{
    if (!self)
        return;
    evaluator_close(self->reference);
    reader_close(self->input);
    context_free(self->ctx, self->held.bytes);
    evaluation_free(self->ctx, &self->result);
    series_free(&self->series);
    table_free(self->ctx, &self->batch);
    table_free(self->ctx, &self->joined);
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

void evaluator_read_for_storing(evaluator *self)
{
    self->storing = true;
}

bool evaluator_needs_ids(const evaluator *self)
{
    return self->joining || self->storing || self->chosen.metrics.worst > 0;
}

static body_hints hints_of(const evaluator *self)
{
    return (body_hints){.comparing = self->comparing && !self->joining,
                        .storing = self->storing,
                        .joining = self->joining};
}

bool evaluator_is_comparing(const evaluator *self)
{
    return self->comparing;
}

bool evaluator_check_options(const evaluator *self)
{
    return check_paths(self) && check_time_options(self->ctx, &self->chosen, self->comparing);
}

void evaluator_expect_body(evaluator *self, uint64_t length)
{
    self->body_length = length;
}

bool evaluator_begin_body(evaluator *self, const char *content_type, const char *content_encoding)
{
    body_hints hints = hints_of(self);
    hints.content_type = content_type;
    hints.content_encoding = content_encoding;
    hints.length = self->held.expected = self->body_length;
    if (!check_paths(self))
        return false;
    if (is_packed_type(content_type))
        return self->packed = true;
    self->input = reader_open(self->ctx, &self->chosen, &hints);
    return self->input;
}

bool evaluator_feed(evaluator *self, const char *bytes, size_t length)
{
    if (self->packed ? byte_buffer_append(self->ctx, &self->held, bytes, length)
                     : reader_feed(self->input, bytes, length))
        return true;
    reader_close(self->input);
    self->input = nullptr;
    return false;
}

bool evaluator_read_memory(evaluator *self, const struct memory_table *input)
{
    body_hints hints = hints_of(self);
    return check_paths(self) && read_memory(self->ctx, &self->chosen, &hints, input, &self->batch);
}

bool evaluator_find_used(evaluator *self, const struct memory_table *input, bool *used)
{
    body_hints hints = hints_of(self);
    return find_used_columns(self->ctx, &self->chosen, &hints, input, used);
}

bool evaluator_read_packed(evaluator *self, const span *batches, size_t count)
{
    return check_paths(self) && packed_merge(self->ctx, batches, count, evaluator_needs_ids(self),
                                             &self->batch, &self->chosen.drop_missing);
}

static bool end_packed_body(evaluator *self)
{
    bool ended = evaluator_read_packed(self, &(span){self->held.bytes, self->held.length}, 1);
    context_free(self->ctx, self->held.bytes);
    self->held = (byte_buffer){};
    self->packed = false;
    return ended;
}

bool evaluator_end_body(evaluator *self)
{
    if (self->packed)
        return end_packed_body(self);
    bool ended = !self->input || reader_finish(self->input, &self->batch);
    reader_close(self->input);
    self->input = nullptr;
    return ended;
}

bool evaluator_read_arrow_file(evaluator *self, span bytes, const char *path)
{
    body_hints hints = hints_of(self);
    return check_paths(self) &&
           read_arrow_file(self->ctx, &self->chosen, &hints, bytes, path, &self->batch);
}

table *evaluator_table(evaluator *self)
{
    return &self->batch;
}

bool evaluator_keep_model(evaluator *self, const char *name)
{
    bool done = table_join(self->ctx, &self->joined, &self->batch, name, self->chosen.drop_missing);
    table_free(self->ctx, &self->batch);
    return done;
}

void evaluator_count_batches(evaluator *self, size_t batches)
{
    self->batches = batches;
}

evaluator *evaluator_open_reference(evaluator *self)
{
    if (self->comparing) {
        problem_set(&self->ctx->problem, PROBLEM_INVALID_OPTION,
                    "`reference` does not apply to a comparison.");
        return nullptr;
    }
    self->reference = evaluator_open(self->ctx, (evaluator_setup){.dialect = self->chosen.dialect});
    return self->reference &&
                   reference_copy_class_options(self->ctx, &self->chosen, &self->reference->chosen)
               ? self->reference
               : nullptr;
}

bool evaluator_finish_reference(evaluator *self)
{
    evaluator *earlier = self->reference;
    self->of_reference = reference_options(&self->chosen, &earlier->chosen, &earlier->batch);
    self->chosen.reference_result = &earlier->result;
    return evaluation_run(self->ctx, &earlier->batch, &self->of_reference, &earlier->result);
}

series_maker *evaluator_begin_series(evaluator *self, time_range extent)
{
    return check_time_options(self->ctx, &self->chosen, self->comparing) &&
                   series_begin(&self->series, self->ctx, &self->chosen, extent)
               ? &self->series
               : nullptr;
}

static bool finish_series(evaluator *self)
{
    series_maker *maker = &self->series;
    time_range extent;
    if (!maker->ctx && !(table_time_range(self->ctx, &self->batch, &extent) &&
                         evaluator_begin_series(self, extent) &&
                         series_evaluate(maker, &self->batch, 0, maker->steps.count)))
        return false;
    table_free(self->ctx, &self->batch); /* a slow client may hold the reply for long */
    self->result = (evaluation){
        .batch = &self->batch, .options = &self->chosen, .series = &maker->result.series};
    return series_finish(maker);
}

bool evaluator_finish(evaluator *self)
{
    if (!evaluator_end_body(self) || !check_time_options(self->ctx, &self->chosen, self->comparing))
        return false;
    if (self->joining) {
        self->batch = self->joined;
        self->joined = (table){};
    }
    if (options_has(&self->chosen, OPTION_STEP))
        return finish_series(self);
    if (!(self->comparing ? evaluation_compare : evaluation_run)(self->ctx, &self->batch,
                                                                 &self->chosen, &self->result))
        return false;
    self->result.batches = self->batches;
    return true;
}

const evaluation *evaluator_result(const evaluator *self)
{
    return &self->result;
}

bool evaluator_name_source(evaluator *self, const char *name)
{
    return self->chosen.format != FORMAT_HTML || options_has(&self->chosen, OPTION_SOURCE) ||
           evaluator_set(self, "source", name);
}

bool evaluator_passed(const evaluator *self)
{
    return self->result.verdict.count == 0 || self->result.verdict.passed;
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
