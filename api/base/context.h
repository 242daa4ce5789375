/* What every step of one request shares: its limits, its memory and threads, and its failure.
 * A function that takes a context and returns false or NULL has filled `problem`. */
#pragma once

#include "api/base/limit.h"
#include "api/base/problem.h"

#include <cutline/cutline.h>

typedef void context_task(void *argument, size_t index);

/* A parallel-for in two halves. `lent` is the runtime's context. */
typedef struct background {
    /* Gives what `finish` takes, or NULL if the tasks are already done. */
    void *(*begin)(void *lent, size_t count, context_task *task, void *argument);
    void (*finish)(void *lent, void *tasks);
} background;

struct arrow_file;
struct ArrowArrayStream;

typedef struct context {
    const limits *limits;
    /* All memory that grows with the input comes from here, so that one budget can count it.
     * Any of its functions may be NULL. */
    cutline_runtime runtime;
    const background *background; /* may be NULL */
    /* Decodes Parquet and Arrow files: see api/input/arrow/module.h. NULL refuses them. */
    bool (*decode_arrow)(struct arrow_file *file, struct ArrowArrayStream *stream);
    void *unfinished_tasks;
    problem problem;
} context;

/* As reallocarray; on failure `block` stays valid. Not for parallel tasks: it may set `problem`. */
[[nodiscard]] void *context_resize(context *ctx, void *block, size_t count, size_t size);
[[nodiscard]] void *context_allocate(context *ctx, size_t count, size_t size);
[[nodiscard]] void *context_zeroed(context *ctx, size_t count, size_t size);

/* Most of what a small request frees was never allocated, so NULL costs no call. */
void context_free_block(context *ctx, void *block);
static inline void context_free(context *ctx, void *block)
{
    if (block)
        context_free_block(ctx, block);
}

/* `block` with room for `count` items or more. It grows by doubling, and updates `capacity`. */
[[nodiscard]] void *context_reserve(context *ctx, void *block, size_t *capacity, size_t count,
                                    size_t size);

/* A terminated copy of `length` bytes. */
[[nodiscard]] char *context_string(context *ctx, const char *text, size_t length);

void context_parallel_for(context *ctx, size_t count, context_task *task, void *argument);

/* Whether `test` holds for any stretch of `count` items. Many are tested on all threads. */
typedef bool context_test(const void *argument, size_t first, size_t end);
bool context_any(context *ctx, size_t count, context_test *test, const void *argument);

/* As context_parallel_for, but the caller may go on until context_finish_tasks. One set at a time.
 */
void context_begin_tasks(context *ctx, size_t count, context_task *task, void *argument);
void context_finish_tasks(context *ctx);

/* False once the work has been cancelled. */
[[nodiscard]] bool context_continues(context *ctx);

[[nodiscard]] bool context_allows(context *ctx, limit which, uint64_t amount);
