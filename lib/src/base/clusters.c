#include "base/clusters.h"

#include "base/rows.h"

typedef struct slot {
    uint32_t given;
    uint32_t number; /* plus 1, so that 0 marks a free slot */
} slot;

size_t cl_cluster_count(const cutline_data *data)
{
    uint32_t highest = 0;
    for (size_t row = 0; row < data->rows; row++)
        highest = data->clusters[row] > highest ? data->clusters[row] : highest;
    return (size_t)highest + 1;
}

bool cl_number_clusters(cl_arena *arena, cutline_data *data)
{
    if (!data->clusters)
        return true;
    /* Numbers that are small already are their own slots. Others are hashed. */
    const size_t range = cl_cluster_count(data);
    const bool direct = range <= 2 * data->rows;
    const size_t size = direct ? range : 2 * data->rows + 1;
    CL_SCOPED cl_arena scratch = {.job = arena->job};
    slot *slots = cl_take_zeroed(&scratch, size, sizeof *slots);
    uint32_t *numbers = cl_take_zeroed(arena, data->rows, sizeof *numbers), count = 0;
    if (!slots || !numbers)
        return false;
    for (size_t row = 0; row < data->rows; row++) {
        if (cl_mass(data, row) == 0)
            continue;
        const uint32_t given = data->clusters[row];
        size_t at = direct ? given : (given * UINT64_C(0x9e3779b97f4a7c15) >> 24) % size;
        while (slots[at].number && slots[at].given != given)
            at = at + 1 < size ? at + 1 : 0;
        if (!slots[at].number)
            slots[at] = (slot){given, ++count};
        numbers[row] = slots[at].number - 1;
    }
    data->clusters = numbers;
    return true;
}
