/* Rows that carry keys, as in pandas' {"label": {"7": 1}, "score": {"7": 0.8}}. */
#pragma once

#include "api/input/columns/builder.h"

/* Gives `owner` its column of keys. */
[[nodiscard]] bool row_keys_open(column *owner);

/* Keys are kept as 64 bits, so that long ones take no more memory than short ones. */
static inline uint64_t row_key(dictionary_head head, const char *key, size_t length)
{
    return dictionary_hash(0x243f6a8885a308d3, head, key, length);
}

/* Puts the rows of every used column, all of one length, in the order of the labels' keys. */
[[nodiscard]] bool row_keys_align(builder *columns);
