/* A number in text, and its conversion on any processor. */
#pragma once

#include "api/input/scan/bytes.h"

constexpr short DECIMAL_NO_MARK = 256; /* equals no byte: only whole numbers are read */
constexpr size_t DECIMAL_QUEUE = 64;   /* the most numbers to convert in one call */

/* Numbers beyond these go straight to number_parse. */
constexpr int DECIMAL_MAX_DIGITS = 23;
constexpr int DECIMAL_MIN_EXPONENT = -70;
constexpr int DECIMAL_MAX_EXPONENT = 0;

typedef struct notation {
    short mark;  /* '.', ',' or DECIMAL_NO_MARK */
    bool strict; /* JSON's grammar, which has no +1, 01, .5 or 1. */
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

/* The end of the finite number at `at`, or NULL. */
const char *decimal_read(const char *at, int mark, double *value);
