#include "api/input/columns/ids.h"

#include <strings.h>

bool ids_have_a_use(const read_settings *in, bool scored)
{
    return in->joining || (scored && (in->storing || in->chosen->metrics.worst > 0));
}

bool ids_are_needed(const read_settings *in, span name)
{
    if (in->joining || in->chosen->metrics.worst > 0)
        return true;
    /* `worst` may yet come, but a column that is merely called id does not show that it will. */
    const bool meant = options_has(in->chosen, OPTION_IDS) ||
                       (name.length == 3 && strncasecmp(name.at, "ids", name.length) == 0);
    return meant && (in->storing || in->options_pending);
}

bool column_keep_ids(column *self, size_t first, const char *end)
{
    if (!role_has_texts(self->role))
        return true;
    const uint64_t *notes = self->cells;
    for (size_t cell = first * self->width; cell < self->rows * self->width; cell++) {
        span id = {end - (notes[cell] >> 16), notes[cell] & LONGEST_NOTED_ID};
        label_trim(&id.at, &id.length);
        if (!column_put_id(self, cell, id))
            return false;
    }
    return true;
}
