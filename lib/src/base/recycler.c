#include "base/recycler.h"

union cl_recycled {
    struct {
        union cl_recycled *next;
        size_t size_class;
    };
    max_align_t alignment;
};

static void *reallocate(void *context, void *block, size_t size)
{
    cl_recycler *recycler = context;
    union cl_recycled *header;
    if (size == 0) {
        header = (union cl_recycled *)block - 1;
        header->next = recycler->unused[header->size_class];
        recycler->unused[header->size_class] = header;
        return nullptr;
    }
    /* Rounded up to 5, 6, 7 or 8 times a power of two. */
    const size_t shift = 61 - (size_t)__builtin_clzll(size | 64), steps = (size | 64) >> shift;
    const size_t size_class = 4 * shift + steps - 4;
    if ((header = recycler->unused[size_class]))
        recycler->unused[size_class] = header->next;
    else if ((header = cl_take(recycler->arena, steps + 1, ((size_t)1 << shift) + sizeof *header)))
        header->size_class = size_class;
    return header ? header + 1 : nullptr;
}

static bool cancelled(void *context)
{
    return !cl_job_alive(((cl_recycler *)context)->arena->job);
}

cutline_runtime cl_recycling_runtime(cl_recycler *recycler)
{
    return (cutline_runtime){recycler, reallocate, .cancelled = cancelled,
                             .instructions = recycler->arena->job->runtime.instructions};
}
