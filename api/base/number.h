/* Doubles to and from text, exactly and with no regard to the locale. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

constexpr int NUMBER_MAX_LENGTH = 32;

/* Up to here, a double holds every whole number. */
constexpr double NUMBER_MAX_WHOLE = 0x1p53;

static inline bool number_is_whole(double value)
{
    return value >= -NUMBER_MAX_WHOLE && value <= NUMBER_MAX_WHOLE &&
           (double)(long long)value == value;
}

/* Reads the number that starts at `first`, "nan" and "inf" included, and returns its end; NULL if
 * none starts there. Out of range, it gives an infinity or zero. */
const char *number_parse(const char *first, const char *last, double *value);

/* Writes the shortest text that reads back as the finite `value`, with no terminator, into
 * NUMBER_MAX_LENGTH bytes, and returns its end. Whole numbers up to 2^53 have no exponent. */
char *number_format(char *out, double value);

#ifdef __cplusplus
}
#endif
