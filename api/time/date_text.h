/* Reads one date, with any time of day and zone, as programs and spreadsheets write it. */
#pragma once

#include "api/time/calendar.h"

/* How a column writes its times, which says what its cells hold until they are settled. */
typedef enum time_form : uint8_t {
    TIME_NONE,
    TIME_NUMBER,   /* the number, whose unit is not known yet */
    TIME_INSTANT,  /* an instant */
    TIME_UNORDERED /* an unordered_date */
} time_form;

/* Such as 03/04/27, which only its column can explain. It has 53 bits, so a double holds it. */
typedef union unordered_date {
    uint64_t bits;
    struct {
        uint64_t clock : 27; /* milliseconds into the day */
        uint64_t first : 7, second : 5, third : 12;
        uint64_t dotted : 1, padded : 1; /* the latter: its first number has two digits */
    };
} unordered_date;

constexpr size_t LONGEST_DATE = 80;

/* Gives TIME_INSTANT or TIME_UNORDERED, and fills `cell`; or TIME_NONE, for a number too. Parts of
 * a millisecond are cut off. */
time_form date_text_read(const char *text, size_t length, double *cell);

/* The year that two digits stand for, as in strptime. */
static inline unsigned year_in_full(unsigned year)
{
    return year >= 100 ? year : year + (year < 69 ? 2000 : 1900);
}
