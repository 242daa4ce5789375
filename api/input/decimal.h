/* Reads numbers in two steps: a scan finds the parts of each, and then many are converted at once.
 * Done one by one, a conversion is a chain of instructions too long to overlap with the next. */
#ifndef API_INPUT_DECIMAL_H
#define API_INPUT_DECIMAL_H

#include "api/input/bytes.h"
#include "api/input/span.h"

enum {
    DECIMAL_NO_MARK = 256, /* equals no byte: only whole numbers are read */
    DECIMAL_QUEUE = 64,    /* the most numbers to convert in one call */
    /* Numbers beyond these go straight to number_parse. */
    DECIMAL_MAX_DIGITS = 23,
    DECIMAL_MIN_EXPONENT = -64,
    DECIMAL_MAX_EXPONENT = 7
};

typedef struct notation {
    short mark;  /* '.', ',' or DECIMAL_NO_MARK */
    bool strict; /* JSON's grammar, which has no +1, 01, .5 or 1. */
} notation;

/* A scanned number: its digits, without the mark, times ten to the exponent. */
typedef struct numeral {
    const char *start;
    const char *digits_end; /* a number with no mark counts as ending in one */
    double *value;
    uint8_t digits, places; /* in all, and after the mark */
    int16_t exponent;
    uint32_t length;
} numeral;

/* Numbers that follow each other with the same bytes between them, as in a JSON array. */
typedef struct decimal_run {
    const char *at, *stop; /* no number starts at or after `stop` */
    span gap;              /* after each number; 16 bytes of it can be read */
    double *values, *values_end;
} decimal_run;

/* Gives each number its value. */
void decimal_convert(const numeral *scanned, size_t count);

/* Reads JSON numbers and advances `at` and `values`. It may stop anywhere, even at once, and may
 * write anything to the values after its last. */
void decimal_read_run(decimal_run *run);

/* What those two choose from, by the processor. */
void decimal_convert_portable(const numeral *scanned, size_t count);
#ifdef BYTES_SSE2
void decimal_convert_avx2(const numeral *scanned, size_t count);
void decimal_read_run_avx2(decimal_run *run);
#endif

/* The end of the finite number at `at`, or NULL. */
const char *decimal_read(const char *at, int mark, double *value);

/* As decimal_read, but most often it only appends the number to `*queue`, for decimal_convert.
 * The text needs BYTES_MARGIN on both sides. */
ALWAYS_INLINE const char *decimal_scan(const char *start, notation style, double *value,
                                       numeral **queue)
{
    const char *at = start + (*start == '-');
    unsigned digits = 1, places = 0;
    bool usual = bytes_is_digit(at[0]);
    if (RARELY(bytes_is_digit(at[1]))) {
        digits = bytes_leading_digits(at);
        usual &= at[0] != '0' && digits <= DECIMAL_MAX_DIGITS;
    }
    at += digits;
    const char *digits_end = at + 1;
    if (USUALLY((unsigned char)*at == style.mark)) {
        places = bytes_leading_digits(at + 1);
        at = digits_end += places;
        usual &= places > 0;
    }
    if (RARELY(!usual))
        return style.strict ? NULL : decimal_read(start, style.mark, value);

    int exponent = -(int)places;
    if (RARELY((*at | 0x20) == 'e')) {
        bool down = at[1] == '-';
        at += 1 + (down | (at[1] == '+'));
        if (!bytes_is_digit(*at))
            return NULL;
        int power = 0;
        for (; bytes_is_digit(*at) && power < 1000; at++)
            power = power * 10 + (*at - '0');
        exponent += down ? -power : power;
        if (exponent < DECIMAL_MIN_EXPONENT || exponent > DECIMAL_MAX_EXPONENT || at - start > 64)
            return decimal_read(start, style.mark, value);
    }
    if (RARELY(digits + places > DECIMAL_MAX_DIGITS))
        return decimal_read(start, style.mark, value);
    *(*queue)++ = (numeral){start,
                            digits_end,
                            value,
                            (uint8_t)(digits + places),
                            (uint8_t)places,
                            (int16_t)exponent,
                            (uint32_t)(at - start)};
    return at;
}

#endif
