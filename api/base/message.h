/* Sentences that name options, which each front end spells in its own way.
 *
 * A format puts an option between backticks, with or without a value: "Set `positive`", "Add
 * `task=%s`". Only the format's own backticks count, so users' text is never taken for an option.
 */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

typedef enum dialect : uint8_t {
    DIALECT_QUERY,   /* min_recall=0.9, labels=outcome */
    DIALECT_FLAGS,   /* --min-recall 0.9, --labels outcome */
    DIALECT_KEYWORDS /* min_recall=0.9, labels="outcome" */
} dialect;

constexpr size_t MESSAGE_BYTES = 1024;

/* Where a text, which is spelt as in a query, names options. */
typedef struct mentions {
    size_t count;
    struct {
        uint16_t start, end;
    } items[12];
} mentions;

/* Appends to `text`, and notes the options that the addition names. */
[[gnu::format(printf, 3, 0)]]
void message_append(char text[MESSAGE_BYTES], mentions *named, const char *format, va_list values);

/* The same for a fixed sentence of ours, such as one of the library's. */
void message_append_fixed(char text[MESSAGE_BYTES], mentions *named, const char *sentence);

/* Spells the options in place, after which there are no mentions. */
void message_spell(char text[MESSAGE_BYTES], mentions *named, dialect spoken);
