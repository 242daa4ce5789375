/* Learns whether a file's numbers have a decimal point or a decimal comma. */
#pragma once

#include "api/input/columns/column.h"
#include "api/input/scan/numeral.h"

/* All zero until a number has a mark. */
typedef struct decimal_mark {
    char sign;
    bool is_certain; /* 1,234 alone could be a thousand and more */
    struct {
        const column *source;
        size_t row;
        char text[16];
    } first;
} decimal_mark;

/* If `text` is a number with a decimal comma, a copy with a point; else `text` itself. */
span with_decimal_point(span text, char copy[static LONGEST_NUMERAL]);

/* Learns from a cell of numbers, and leaves it as with_decimal_point does. */
[[nodiscard]] bool decimal_mark_note(decimal_mark *self, char separator, const column *source,
                                     size_t row, span *text, char copy[static LONGEST_NUMERAL]);

/* At the end of the file: refuses a mark that might group thousands wherever it stood. */
[[nodiscard]] bool decimal_mark_check(const decimal_mark *self);
