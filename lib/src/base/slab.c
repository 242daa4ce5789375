#include "base/slab.h"

static constexpr size_t LARGEST_SLAB = 64 << 10;

/* A larger block is taken alone, so that little of a slab is left over. */
static constexpr size_t LARGEST_CUT = LARGEST_SLAB / 16;

static void *reallocate(void *context, [[maybe_unused]] void *block, size_t size)
{
    constexpr size_t ALIGNMENT = alignof(max_align_t);
    cl_slab *slab = context;
    if (size > LARGEST_CUT)
        return cl_take(slab->arena, 1, size);
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > slab->left) {
        const size_t room = cl_max(size, cl_min(slab->expected, LARGEST_SLAB));
        char *fresh = cl_take(slab->arena, 1, room);
        if (!fresh)
            return nullptr;
        slab->next = fresh;
        slab->left = room;
    }
    slab->left -= size;
    slab->next += size;
    return slab->next - size;
}

cutline_runtime cl_slab_runtime(cl_slab *slab)
{
    return (cutline_runtime){slab, .reallocate = reallocate};
}
