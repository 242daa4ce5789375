/* A column of ids. Few are alike, so no dictionary knows them: each cell is an offset into one
 * block of terminated texts. */
#pragma once

#include "api/input/columns/column.h"

/* Whether ids serve anything, by the options so far. The worst rows need scores. */
bool ids_have_a_use(const read_settings *in, bool scored);

/* Whether to read a column of ids that has this name. */
bool ids_are_needed(const read_settings *in, span name);

/* The text must be trimmed; if it is empty, the id is missing. */
[[nodiscard]] bool column_put_id(column *self, size_t cell, span text);

/* The fast path's threads share no memory, so they only note in each cell where its id stands
 * in the text that ends at `end`. */
constexpr size_t LONGEST_NOTED_ID = UINT16_MAX;

static inline uint64_t id_note(span id, const char *end)
{
    return (uint64_t)(end - id.at) << 16 | id.length;
}

/* Copies the ids that are noted in the rows from `first` on. Other columns are left alone. */
[[nodiscard]] bool column_keep_ids(column *self, size_t first, const char *end);
