/* Memory, threads and cancellation through the runtime, or libc where it has none. */
#include "api/base/context.h"

#include <stdatomic.h>
#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

void *context_resize(context *ctx, void *block, size_t count, size_t size)
{
    size_t bytes;
    void *resized = nullptr;
    if (!ckd_mul(&bytes, count, size)) {
        bytes += bytes == 0; /* 0 would free the block */
        resized = ctx->runtime.reallocate
                      ? ctx->runtime.reallocate(ctx->runtime.context, block, bytes)
                      : realloc(block, bytes);
    }
    if (!resized)
        problem_out_of_memory(&ctx->problem);
    return resized;
}

void *context_allocate(context *ctx, size_t count, size_t size)
{
    return context_resize(ctx, nullptr, count, size);
}

void *context_zeroed(context *ctx, size_t count, size_t size)
{
    void *block = context_allocate(ctx, count, size);
    return block ? memset(block, 0, count * size) : nullptr;
}

void context_free_block(context *ctx, void *block)
{
    if (!ctx->runtime.reallocate)
        free(block);
    else
        ctx->runtime.reallocate(ctx->runtime.context, block, 0);
}

void *context_reserve(context *ctx, void *block, size_t *capacity, size_t count, size_t size)
{
    if (block && count <= *capacity)
        return block;
    size_t doubled = block ? 2 * *capacity : 256 / size;
    size_t wanted = count > doubled ? count : doubled;
    void *grown = context_resize(ctx, block, wanted, size);
    if (grown)
        *capacity = wanted;
    return grown;
}

char *context_string(context *ctx, const char *text, size_t length)
{
    char *copy = context_allocate(ctx, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

void context_parallel_for(context *ctx, size_t count, context_task *task, void *argument)
{
    if (count > 1 && ctx->runtime.parallel_for) {
        ctx->runtime.parallel_for(ctx->runtime.context, count, task, argument);
        return;
    }
    for (size_t i = 0; i < count; i++)
        task(argument, i);
}

static constexpr size_t STRETCH = 1 << 16;

typedef struct testing {
    size_t count;
    context_test *test;
    const void *argument;
    atomic_bool holds;
} testing;

static void test_stretch(void *argument, size_t index)
{
    testing *work = argument;
    const size_t first = index * STRETCH;
    const size_t end = work->count - first > STRETCH ? first + STRETCH : work->count;
    if (!work->holds && work->test(work->argument, first, end))
        work->holds = true;
}

bool context_any(context *ctx, size_t count, context_test *test, const void *argument)
{
    testing work = {count, test, .argument = argument};
    context_parallel_for(ctx, (count + STRETCH - 1) / STRETCH, test_stretch, &work);
    return work.holds;
}

void context_begin_tasks(context *ctx, size_t count, context_task *task, void *argument)
{
    if (ctx->background)
        ctx->unfinished_tasks = ctx->background->begin(ctx->runtime.context, count, task, argument);
    else
        context_parallel_for(ctx, count, task, argument);
}

void context_finish_tasks(context *ctx)
{
    if (ctx->unfinished_tasks)
        ctx->background->finish(ctx->runtime.context, ctx->unfinished_tasks);
    ctx->unfinished_tasks = nullptr;
}

bool context_continues(context *ctx)
{
    return !ctx->runtime.cancelled || !ctx->runtime.cancelled(ctx->runtime.context) ||
           problem_set(&ctx->problem, PROBLEM_CANCELLED, "The request was cancelled.");
}

bool context_allows(context *ctx, limit which, uint64_t amount)
{
    return limits_allow(ctx->limits, which, amount, &ctx->problem);
}
