/* The table of roles. */
#include "api/table/role.h"

#include "api/time/calendar.h"

#include <cutline/cutline.h>
#include <string.h>

const role_description roles[ROLE_COUNT + 1] = {
#define X(NAME, member, ...) [ROLE_##NAME] = {.name = #member, __VA_ARGS__},
    ROLES(X)
#undef X
};

role role_named(const char *name)
{
    role which = 0;
    while (which < ROLE_COUNT && strcmp(roles[which].name, name) != 0)
        which++;
    return which;
}

size_t role_cell_size(role which)
{
    static const size_t sizes[] = {[CELL_NUMBER] = sizeof(double),
                                   [CELL_CLASS] = sizeof(cutline_label),
                                   [CELL_CATEGORY] = sizeof(uint32_t),
                                   [CELL_TIME] = sizeof(double),
                                   [CELL_TEXT] = sizeof(uint64_t)};
    return sizes[roles[which].kind];
}

bool role_allows_shape(role which, size_t width, size_t cell_size)
{
    return (width == 1 || role_takes_several_columns(which)) &&
           (cell_size == role_cell_size(which) ||
            (roles[which].float32 && cell_size == sizeof(float)));
}

bool numbers_suit_role(const void *cells, size_t cell_size, size_t count, role which)
{
    const role_description *about = &roles[which];
    const float *floats = cells;
    const double *doubles = cells;
    const bool narrow = cell_size == sizeof(float);
    int unusable = 0; /* with no early exit, so that it becomes vector code */
    for (size_t i = 0; narrow && i < count; i++)
        unusable |= !(fabsf(floats[i]) < INFINITY);
    for (size_t i = 0; !narrow && i < count; i++)
        unusable |= !(fabs(doubles[i]) < INFINITY);
    for (size_t i = 0; about->kind == CELL_TIME && !unusable && i < count; i++)
        unusable = !is_within_time(doubles[i]) || doubles[i] != floor(doubles[i]);
    for (size_t i = 0; (about->nonnegative || about->whole) && !unusable && i < count; i++)
        unusable = !role_accepts(about, narrow ? floats[i] : doubles[i]);
    return !unusable;
}
