/* The loops over codes. Each is compiled once for each size of code. */
#include "api/table/relabel.h"

/* Runs the statement with `codes` pointing to the cells in their own type. */
#define WITH_CODES(cells, ...)                                                                     \
    do {                                                                                           \
        if ((cells).code_size == sizeof(uint16_t)) {                                               \
            uint16_t *codes = (cells).codes;                                                       \
            __VA_ARGS__;                                                                           \
        } else {                                                                                   \
            uint32_t *codes = (cells).codes;                                                       \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    } while (false)

void relabel_by_map(label_cells cells, const uint32_t *map, size_t labels)
{
    size_t unchanged = 0;
    while (unchanged < labels && map[unchanged] == unchanged)
        unchanged++;
    /* Half of all binary batches start with a positive row, and the first loop is vectorised. */
    if (labels == 2 && map[0] == 1 && map[1] == 0)
        WITH_CODES(cells, for (size_t i = 0; i < cells.count; i++) codes[i] ^= 1);
    else if (unchanged < labels)
        WITH_CODES(cells, for (size_t i = 0; i < cells.count; i++) codes[i] =
                              (typeof(*codes))map[codes[i]]);
}

/* Sets used[code] for each code there is, and stops once it has seen them all. */
static void mark_used(label_cells cells, uint32_t *used, size_t unseen)
{
    WITH_CODES(
        cells, for (size_t i = 0; i < cells.count && unseen > 0; i++) if (!used[codes[i]]) {
            used[codes[i]] = true;
            unseen--;
        });
}

bool relabel(context *ctx, label_cells cells, const label_set *from, label_set *into)
{
    uint32_t *map = context_zeroed(ctx, from->count, sizeof *map);
    bool ok = map;
    if (ok)
        mark_used(cells, map, from->count);
    for (size_t code = 0; ok && code < from->count; code++)
        ok = !map[code] || label_set_insert(ctx, into, &from->items[code], &map[code]);
    if (ok)
        relabel_by_map(cells, map, from->count);
    context_free(ctx, map);
    return ok;
}

bool label_cells_are_below(label_cells cells, size_t labels)
{
    uint32_t largest = 0;
    WITH_CODES(cells, for (size_t i = 0; i < cells.count; i++) largest =
                          codes[i] > largest ? codes[i] : largest);
    return cells.count == 0 || largest < labels;
}
