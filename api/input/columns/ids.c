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

/* A data frame turns whole ids into 7.0 once one is missing. */
static size_t id_length(span id)
{
    if (id.length < 3 || id.at[id.length - 2] != '.' || id.at[id.length - 1] != '0')
        return id.length;
    size_t digits = *id.at == '-';
    while (id.at[digits] >= '0' && id.at[digits] <= '9')
        digits++;
    return digits == id.length - 2 ? digits : id.length;
}

bool column_put_id(column *self, size_t cell, span text)
{
    context *ctx = self->in->ctx;
    if (!is_utf8_text(text.at, text.length))
        return column_refuse(self, cell / self->width, PROBLEM_INVALID_VALUE,
                             "has an id that is not UTF-8 text. Save the file as UTF-8, or name "
                             "its charset.");
    byte_buffer *block = self->texts;
    const size_t offset = block->length, length = id_length(text);
    char *texts = context_allows(ctx, LIMIT_label_bytes, length)
                      ? context_reserve(ctx, block->bytes, &block->capacity, offset + length + 1, 1)
                      : nullptr;
    if (!texts)
        return column_locate(self, cell / self->width);
    *(char *)mempcpy(texts + offset, text.at, length) = '\0';
    block->bytes = texts;
    block->length += length + 1;
    ((uint64_t *)self->cells)[cell] = offset;
    return true;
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
