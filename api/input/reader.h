/* Turns a body in any supported format into a table, piece by piece as it arrives. */
#pragma once

#include "api/input/arrow/abi.h"
#include "api/input/scan/span.h"
#include "api/options/options.h"
#include "api/table/table.h"

/* What is known of a body before its first byte. The strings may be NULL, and are not kept. */
typedef struct body_hints {
    const char *content_type;     /* with its parameters: charset, boundary */
    const char *content_encoding; /* gzip and zstd are also known by their first bytes */
    bool comparing;               /* columns of scores and predictions are models */
    bool storing;    /* the rows are kept for reports whose options are not known yet */
    bool joining;    /* the rows will be matched with those of another model */
    uint64_t length; /* as it is sent, or 0. Only a claim. */
} body_hints;

typedef struct reader reader;

/* `chosen` holds the options known so far, and gains those in a JSON body. It and `ctx` must
 * outlive the reader. */
[[nodiscard]] reader *reader_open(context *ctx, options *chosen, const body_hints *hints);

/* Takes the next bytes, split anywhere. After a failure, only reader_close may follow. */
[[nodiscard]] bool reader_feed(reader *input, const char *bytes, size_t length);

/* Ends the body and moves its columns, at least one row of them, into `batch`. */
[[nodiscard]] bool reader_finish(reader *input, table *batch);

struct memory_table;

/* In place of a body. The table may borrow the arrays. */
[[nodiscard]] bool read_memory(context *ctx, options *chosen, const body_hints *hints,
                               const struct memory_table *input, table *batch);

/* Says of each column whether it would get a role, by its name alone. */
[[nodiscard]] bool find_used_columns(context *ctx, options *chosen, const body_hints *hints,
                                     const struct memory_table *input, bool *used);

/* NULL is allowed. */
void reader_close(reader *input);

/* In place of a body: a whole Parquet or Arrow file, as arrow_read_file takes it. */
[[nodiscard]] bool read_arrow_file(context *ctx, options *chosen, const body_hints *hints,
                                   span bytes, const char *path, table *batch);
