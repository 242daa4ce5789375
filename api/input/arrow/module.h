/* What passes between cutline and the module that holds Apache Arrow's libraries. It is C and C++.
 */
#pragma once

#include "api/input/arrow/abi.h"

#include <stddef.h>

typedef enum arrow_format : uint8_t {
    ARROW_PARQUET,
    ARROW_IPC_FILE,
    ARROW_IPC_STREAM
} arrow_format;

typedef enum arrow_fault : uint8_t {
    ARROW_NO_FAULT,
    ARROW_NOT_INSTALLED,
    ARROW_DAMAGED,
    ARROW_NOT_IMPLEMENTED,
    ARROW_OUT_OF_MEMORY,
    ARROW_TOO_LARGE /* it decodes to more than `most_bytes` */
} arrow_fault;

/* One file to decode. It and the bytes must outlive the stream, and the stream its arrays. */
typedef struct arrow_file {
    arrow_format format;
    const char *bytes;
    size_t length;
    uint64_t most_bytes;

    /* As in a cutline_runtime. All of Arrow's buffers come from here. */
    void *lent;
    void *(*reallocate)(void *lent, void *block, size_t size);
    void (*parallel_for)(void *lent, size_t count, void (*task)(void *argument, size_t index),
                         void *argument);

    /* Marks the fields that the stream is to have, or gives false to stop with no fault. `rows` is
     * what the file claims, or 0. */
    bool (*choose)(struct arrow_file *self, const struct ArrowSchema *frame, uint64_t rows,
                   bool *wanted);

    /* The module sets these, also while the stream is read. */
    arrow_fault fault;
    char reason[256];
} arrow_file;

/* The module's one export. Every batch of the stream has been checked to be safe to read. */
typedef bool arrow_decoder(arrow_file *file, struct ArrowArrayStream *stream);

#define ARROW_DECODER cutline_arrow_decode_1
