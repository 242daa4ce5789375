/* Text that is borrowed, and space to decode it in. */
#pragma once

#include <string.h>

typedef struct span {
    const char *at;
    size_t length;
} span;

/* For "%.*s": enough of a user's text to recognise it. */
#define SPAN_SHOWN(text) (int)((text).length < 60 ? (text).length : 60), (text).at

static inline bool span_is(span text, const char *word)
{
    return text.at && text.length == strlen(word) && memcmp(text.at, word, text.length) == 0;
}

/* For context_reserve. */
typedef struct scratch {
    char *bytes;
    size_t capacity;
} scratch;
