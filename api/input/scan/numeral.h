/* A number in text, and its conversion on any processor. */
#pragma once

#include "api/input/scan/bytes.h"
#include "api/input/scan/span.h"

constexpr short DECIMAL_NO_MARK = 256; /* equals no byte: only whole numbers are read */
constexpr size_t DECIMAL_QUEUE = 64;   /* the most numbers to convert in one call */

/* Numbers beyond these go straight to number_parse. */
constexpr int DECIMAL_MAX_DIGITS = 23;
constexpr int DECIMAL_MAX_EXPONENT = 199; /* in either direction */

constexpr size_t LONGEST_NUMERAL = 128; /* that is copied, to change its mark or its scale */

typedef struct notation {
    short mark;  /* '.', ',' or DECIMAL_NO_MARK */
    bool strict; /* JSON's grammar, which has no +1, 01, .5 or 1. */
    bool exact;  /* whole numbers that a double may round are not read */
} notation;

/* A scanned number: its digits, without the mark and with zeros after them up to
 * DECIMAL_MAX_DIGITS, times ten to the exponent. */
typedef struct numeral {
    const char *start;
    double *value;
    uint8_t digits, whole; /* in all, and before the mark */
    int16_t exponent;
    uint32_t length;
} numeral;

/* Numbers in known places, each with the same byte after it. */
typedef struct decimal_batch {
    const char *const *starts;
    size_t count;
    short mark;
    char follower;
    const char **ends;
    double *values; /* with room for a whole queue */
} decimal_batch;

void decimal_convert_portable(const numeral *scanned, size_t count);

/* Whether the number that starts `text` is written as a whole one, and lies beyond 2^53. */
bool numeral_is_too_large_whole(span text, int mark);

static inline bool span_is_percentage(span text)
{
    return text.length > 0 && text.at[text.length - 1] == '%';
}

/* Reads a whole cell as a number or a percentage, "nan" and "inf" included. */
[[nodiscard]] bool numeral_read_cell(span text, double *value);

/* The end of the finite number at `at`, or NULL. */
const char *decimal_read(const char *at, int mark, double *value);
