/* The one way in, for every front end: open, set options, feed a body or a table, finish, write the
 * report, close. An evaluator belongs to one thread at a time.
 *
 * After a failure, the context holds the problem, and only evaluator_close may follow. But a body
 * that had no rows may be followed by another. */
#pragma once

#include "api/options/options.h"
#include "api/output/document.h"

typedef struct evaluator evaluator;
struct memory_table;
struct span;

typedef struct evaluator_setup {
    bool comparing;  /* the columns of scores and predictions are models */
    dialect dialect; /* in which warnings name options; see also problem_spell */
    bool joining;    /* in a comparison, each model comes as a table: see evaluator_keep_model */
} evaluator_setup;

/* `ctx` lends the limits, memory and threads, and must outlive the evaluator. */
[[nodiscard]] evaluator *evaluator_open(context *ctx, evaluator_setup setup);

/* NULL is allowed. */
void evaluator_close(evaluator *self);

/* Sets an option from its text, as options_set_text does. */
[[nodiscard]] bool evaluator_set(evaluator *self, const char *name, const char *value);

/* The options so far, which a body may add to. They may be changed until evaluator_finish. */
options *evaluator_options(evaluator *self);

/* Says, before the body, that its table is kept for reports whose options are not known yet. */
void evaluator_read_for_storing(evaluator *self);

/* Whether a caller that fills the table should give it ids, where there are any. */
bool evaluator_needs_ids(const evaluator *self);

bool evaluator_is_comparing(const evaluator *self);

/* For a caller that has no body: refuses the options that no rows could suit. */
[[nodiscard]] bool evaluator_check_options(const evaluator *self);

/* Says how long the next body will be, which spares copying as its columns grow. A wrong length
 * changes no result. */
void evaluator_expect_body(evaluator *self, uint64_t length);

/* Starts the body. Either header may be NULL, and neither is kept. */
[[nodiscard]] bool evaluator_begin_body(evaluator *self, const char *content_type,
                                        const char *content_encoding);

/* Takes the body's next bytes, split anywhere. */
[[nodiscard]] bool evaluator_feed(evaluator *self, const char *bytes, size_t length);

/* Ends the body, if one is being read. evaluator_finish does so too. */
[[nodiscard]] bool evaluator_end_body(evaluator *self);

/* In place of a body: a whole Parquet or Arrow file, which may be mapped. Only its columns that
 * have a role are touched and count as the body. `path` leads to it from its table's folder, where
 * a name such as site=north adds a column; it may be empty. */
[[nodiscard]] bool evaluator_read_arrow_file(evaluator *self, struct span bytes, const char *path);

/* In place of a body: columns as api/input/memory/columns.h describes them. Their arrays are never
 * changed, and must stay as they are for as long as the table's values are used. */
[[nodiscard]] bool evaluator_read_memory(evaluator *self, const struct memory_table *input);

/* Says which of those columns would get a role, so that the caller need prepare no others. */
[[nodiscard]] bool evaluator_find_used(evaluator *self, const struct memory_table *input,
                                       bool *used);

/* In place of a body: batches that api/batches/packed.h describes, which are merged. */
[[nodiscard]] bool evaluator_read_packed(evaluator *self, const struct span *batches, size_t count);

/* The rows to evaluate, which the evaluator owns. A caller with no body fills this table itself,
 * from the context's memory, and one that stores a body reads it. */
table *evaluator_table(evaluator *self);

/* When joining: takes the table that was just read as one model, and leaves room for the next. */
[[nodiscard]] bool evaluator_keep_model(evaluator *self, const char *name);

/* Notes how many stored batches the table was merged from, for the report. */
void evaluator_count_batches(evaluator *self, size_t batches);

/* With `reference`: gives an evaluator for that run's own options and table, which `self` owns.
 * Call it before `self` gets the options that its run keeps, and finish it before any other work.
 */
[[nodiscard]] evaluator *evaluator_open_reference(evaluator *self);
[[nodiscard]] bool evaluator_finish_reference(evaluator *self);

/* With `step`, for a caller that supplies the rows a range at a time (api/series/series.h) in place
 * of the table. `extent` holds all of them. The evaluator finishes and frees the series. */
[[nodiscard]] struct series_maker *evaluator_begin_series(evaluator *self, time_range extent);

/* Names the rows for an HTML report, unless the option `source` does. Set the format first. */
[[nodiscard]] bool evaluator_name_source(evaluator *self, const char *name);

/* Computes the report, once. The table's values may be gone afterwards. */
[[nodiscard]] bool evaluator_finish(evaluator *self);

/* The finished evaluation, whose values api/report addresses by path. */
const struct evaluation *evaluator_result(const evaluator *self);

/* Whether the finished report meets all that `require` asks, if anything. */
bool evaluator_passed(const evaluator *self);

/* Appends the finished report in the options' format. `out` must not be read after
 * evaluator_close. */
[[nodiscard]] bool evaluator_write(evaluator *self, document *out);
const char *evaluator_media_type(const evaluator *self);

/* The same report in another form. It has only what was computed for the options' format, of
 * which JSON computes the most. `plot` applies to SVG. */
[[nodiscard]] bool evaluator_write_as(evaluator *self, output_format format, plot_kind plot,
                                      document *out);
